// Large results of source text through each proxy. BASELINE may name the launcher of another Toolgate to compare with.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { quantile } from './client.mjs';
import { cpu, peakMiB, ROUNDS, WARM_UP } from './cost.mjs';
import { POLICIES } from './gateway.mjs';
import { proxies } from './peers.mjs';
import { scratch } from './processes.mjs';

const SIZES = { '20 KB': 20e3, '200 KB': 200e3, '2 MB': 2e6 };
const TURN_SECONDS = 0.15;

const hundredths = value => Math.round(value * 100) / 100;

/** A workspace with secrets, so that every result is searched for them. */
function workspace() {
  const directory = fs.mkdtempSync(path.join(scratch, 'workspace-'));
  const secret = () => randomBytes(18).toString('base64url');
  const lines = ['API_TOKEN', 'SESSION_SECRET', 'SMTP_PASSWORD'].map(name => `${name}=${secret()}`);
  lines.push(`DATABASE_URL=postgres://app:${secret()}@db.internal/app`, 'PORT=3000', '');
  fs.writeFileSync(path.join(directory, '.env'), lines.join('\n'));
  return directory;
}

export async function sizes() {
  const policies = { working: { ...POLICIES.working, workspace: workspace() } };
  const subjects = Object.entries(await proxies({ policies }, process.env.BASELINE));
  for (const [name, { client }] of subjects) {
    const seconds = name.startsWith('nginx') ? 2 : WARM_UP;
    await client.runFor(8, seconds * 0.6, SIZES['20 KB']);
    await client.runFor(1, seconds * 0.2, SIZES['200 KB']);
    await client.runFor(1, seconds * 0.2, SIZES['2 MB']);
  }
  for (const [size, bytes] of Object.entries(SIZES)) {
    const totals = subjects.map(([name, subject]) => ({ name, ...subject, before: cpu(subject.child), times: [] }));
    for (let round = 0; round < ROUNDS; round++) {
      for (const { client, times } of totals) times.push(...(await client.runFor(1, TURN_SECONDS, bytes)));
    }
    const rows = Object.fromEntries(totals.map(({ name, child, before, times }) => [name, {
      'CPU ms': hundredths((cpu(child) - before) / 1000 / times.length),
      'median ms': hundredths(quantile(times, 0.5)),
      'peak MiB': peakMiB(child),
    }]));
    console.log(`Results of ${size}, one at a time`);
    console.table(rows);
    for (const peer of ['Civic, HTTP', 'supergateway, stdio', 'baseline, HTTP'].filter(name => rows[name])) {
      const ratio = figure => (rows[peer.replace(/\w+/, 'Toolgate')][figure] / rows[peer][figure]).toFixed(2);
      console.log(`Over ${peer}: CPU ${ratio('CPU ms')}, median ${ratio('median ms')}`);
    }
  }
}
