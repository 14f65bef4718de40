// Measures processes through Linux's /proc. A shared machine's speed drifts, so those that are compared take short turns.
import fs from 'node:fs';
import os from 'node:os';
import { quantile } from './client.mjs';

export const WARM_UP = Number(process.env.WARM_UP ?? 30);
export const ROUNDS = Number(process.env.ROUNDS ?? 20);

export const tenths = value => Math.round(value * 10) / 10;
export const peakMiB = ({ pid }) => Math.round(fs.readFileSync(`/proc/${pid}/status`, 'latin1').match(/VmHWM:\s*(\d+)/)[1] / 1024);

/** On Linux a priority belongs to a thread, and Node compiles and collects garbage on threads of their own. */
export const lowestPriority = () => fs.readdirSync('/proc/self/task').forEach(thread => os.setPriority(Number(thread), 19));

/** User and system time of all threads, in microseconds. */
export function cpu({ pid }) {
  const fields = fs.readFileSync(`/proc/${pid}/stat`, 'latin1').replace(/.*\) /, '').split(' ');
  return (Number(fields[11]) + Number(fields[12])) * 10_000;
}

/** Runs the work, and says how much of the machine's time its host gave to others meanwhile. */
export async function withSteal(work) {
  const ticks = () => fs.readFileSync('/proc/stat', 'latin1').split(/\s+/, 9).slice(1).map(Number);
  const before = ticks();
  await work();
  const passed = ticks().map((now, n) => now - before[n]);
  console.log(`Steal time: ${Math.round((100 * passed[7]) / passed.reduce((sum, part) => sum + part))}%`);
}

const sum = (children, measure) => [children].flat().reduce((total, child) => total + measure(child), 0);

/**
 * Each of `{name: {child, client}}` in turn, `rounds` times: a second with 32 calls in flight, then a quarter with one.
 * `child` may be a list of processes, whose figures are added up.
 */
export async function compare(subjects, rounds = ROUNDS) {
  const totals = Object.keys(subjects).map(name => ({ name, ...subjects[name], calls: 0, seconds: 0, micros: 0, alone: [] }));
  for (let round = 0; round < rounds; round++) {
    for (const total of totals) {
      const [spent, start] = [sum(total.child, cpu), performance.now()];
      total.calls += (await total.client.runFor(32, 1)).length;
      total.seconds += (performance.now() - start) / 1000;
      total.micros += sum(total.child, cpu) - spent;
      total.alone = total.alone.concat(await total.client.runFor(1, 0.25));
    }
  }
  const rows = Object.fromEntries(totals.map(({ name, child, calls, seconds, micros, alone }) => [name, {
    'calls/s': Math.round(calls / seconds),
    'CPU µs': Math.round(micros / calls),
    'median µs': Math.round(quantile(alone, 0.5) * 1000),
    'p99 µs': Math.round(quantile(alone, 0.99) * 1000),
    'peak MiB': sum(child, peakMiB),
  }]));
  console.table(rows);
  return rows;
}
