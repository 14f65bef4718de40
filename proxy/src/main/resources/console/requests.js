// Draws a request's new state into a page. Only its parts marked data-live change, so typing is kept.
import { localise } from './console.js';
import { send } from './http.js';

const ARMING = 700;
const drawn = new WeakMap();
const latest = new WeakMap();

/** What has only just appeared or moved takes no click or key that was meant for something else. */
export function arm(element) {
  element.inert = true;
  setTimeout(() => { element.inert = false; }, ARMING);
}

/** A request's element as the gateway would draw it now; null if this page no longer has it. */
export async function load(id) {
  const url = document.getElementById('cards') ? `/inbox/card?id=${id}` : location.href;
  const template = document.createElement('template');
  template.innerHTML = await (await send(url)).text();
  const element = template.content.querySelector(`[data-id="${id}"]`);
  if (element) localise(remember(element));
  return element;
}

/** Notes each live part as it came, so that one which has not changed is left alone. */
export function remember(element) {
  for (const part of element.querySelectorAll('[data-live]')) drawn.set(part, part.innerHTML);
  return element;
}

export async function follow(shown) {
  const loading = load(shown.dataset.id);
  latest.set(shown, loading);
  const fresh = await loading;
  if (latest.get(shown) !== loading) return;
  if (!fresh) return shown.remove();
  const tops = new Map([...document.querySelectorAll('form[data-allow]')].map(form => [form, form.getBoundingClientRect().top]));
  const focused = shown.contains(document.activeElement);
  const field = focused && document.activeElement.matches('[name=reason]:not([data-sent])') ? document.activeElement : null;
  shown.style.minHeight = `${shown.getBoundingClientRect().height}px`;
  for (const part of fresh.querySelectorAll('[data-live]')) {
    const old = shown.querySelector(`[data-live=${part.dataset.live}]`);
    if (!old || drawn.get(old) === drawn.get(part)) continue;
    drawn.set(old, drawn.get(part));
    old.replaceChildren(...part.childNodes);
  }
  Object.assign(shown.dataset, { status: fresh.dataset.status, version: fresh.dataset.version });
  if (shown.matches('.request:not([data-status=pending])')) settle(shown);
  if (focused && (!shown.contains(document.activeElement) || shown.matches('.settled'))) shown.focus({ preventScroll: true });
  // The rest of a sentence whose field has gone must not act as shortcuts.
  if (field && document.activeElement !== field) shown.dataset.interrupted = '';
  for (const form of document.querySelectorAll('form[data-allow]')) {
    if (tops.get(form) !== form.getBoundingClientRect().top) arm(form);
  }
}

function settle(card) {
  card.classList.add('settled');
  card.querySelector('[data-until]')?.replaceChildren();
  // The next batch reports this request as skipped, so that nobody believes that their answer covered it.
  if (card.querySelector('[data-select]:checked')) card.dataset.missed = '';
  Object.assign(card.querySelector('[data-select]') ?? {}, { checked: false, disabled: true });
}
