// Allowing and denying, by pointer and by key. What an answer covers is fixed when it is given.
import { json, report } from './http.js';
import { prove } from './factors.js';

const ARMING = 700;
const API = '/api/v1/approvals';
const batch = document.getElementById('batch');
const OUTCOMES = { approved: 'Allowed', used: 'Allowed', denied: 'Denied', expired: 'Expired' };
let answering = false;

export const open = () => [...document.querySelectorAll('.request[data-status=pending]:not(.settled)')];
const box = card => card.querySelector('[data-select]');
const selectable = () => open().filter(card => !card.inert);
const selected = () => open().filter(card => box(card)?.checked);
const allowable = card => card.querySelector('form[data-allow]');

/** A request that has only just appeared takes no click or key that was meant for something else. */
export function arm(card) {
  card.inert = true;
  setTimeout(() => { card.inert = false; }, ARMING);
}

export function settle(card, item) {
  const outcome = card.querySelector('.outcome');
  outcome.textContent = item.status === 'pending'
    ? `You agreed. It needs ${item.quorum - item.approvedBy.length} more.`
    : OUTCOMES[item.status] + (item.decidedBy ? ` by ${item.decidedBy}` : '');
  outcome.classList.add(item.status);
  if (card.contains(document.activeElement)) card.focus({ preventScroll: true });
  card.classList.add('settled');
  card.querySelector('[data-until]').replaceChildren();
  if (box(card)) Object.assign(box(card), { checked: false, disabled: true });
  showSelection();
}

export function showSelection() {
  if (!batch) return;
  const cards = selected();
  batch.querySelector('[data-count]').textContent = cards.length ? `${cards.length} selected` : 'Select all';
  batch.querySelector('[data-all]').checked = cards.length > 0 && cards.length === open().length;
  batch.querySelector('[data-deny]').disabled = !cards.length;
  batch.querySelector('[data-allow]').disabled = !cards.length || !cards.every(allowable);
}

async function allow(cards, { remember = 'once', pathPrefix }) {
  const ids = cards.map(card => card.dataset.id);
  const yes = { ids, remember, pathPrefix: remember !== 'once' && pathPrefix?.trim() || undefined };
  const what = ids.length === 1 ? 'this call' : `these ${ids.length} calls`;
  const proof = cards.some(card => 'factor' in card.dataset)
    ? await prove(`Allow ${what} ${remember === 'session' ? 'for the session' : remember}`, () => json(`${API}/passkey-options`, yes))
    : {};
  if (!proof) return;
  const { items } = await json(`${API}/approve`, { ...yes, ...proof });
  for (const item of items) settle(cards[ids.indexOf(item.id)], item);
}

async function deny(cards, { reason }) {
  for (const card of cards) {
    const typed = reason ?? card.querySelector('[name=reason]').value;
    settle(card, await json(`${API}/${card.dataset.id}/deny`, { reason: typed }));
  }
}

async function answer(control, cards, fields) {
  if (answering) return;
  answering = true;
  report(control);
  await ('allow' in control.dataset ? allow : deny)(cards, fields).catch(error => report(control, error));
  answering = false;
}

document.addEventListener('submit', event => {
  const card = event.target.closest('.request');
  if (!card) return;
  event.preventDefault();
  answer(event.target, [card], Object.fromEntries(new FormData(event.target)));
});

batch?.addEventListener('click', ({ target }) => target.matches('button') && answer(target, selected(), {}));

document.addEventListener('change', ({ target }) => {
  if (target.matches('[data-all]')) selectable().forEach(card => { box(card).checked = target.checked; });
  showSelection();
});

document.addEventListener('focusin', ({ target }) => {
  document.querySelector('.request.current')?.classList.remove('current');
  if (batch) target.closest('.request')?.classList.add('current');
});

function move(from, step) {
  const cards = [...document.querySelectorAll('.request')].filter(card => card === from || selectable().includes(card));
  const to = from ? cards[cards.indexOf(from) + step] : cards[0];
  to?.focus({ preventScroll: true });
  to?.scrollIntoView();
}

// "a" only goes to the button: a letter typed into the wrong window must not allow anything.
document.addEventListener('keydown', event => {
  const { key, target } = event;
  const typing = target.matches('textarea, select, input:not([type=checkbox], [type=radio])');
  if (typing && key === 'Escape') target.closest('.request')?.focus({ preventScroll: true });
  if (typing || event.ctrlKey || event.metaKey || event.altKey || document.querySelector('dialog[open]')) return;
  const card = batch ? target.closest('.request') : open()[0];
  const scope = selected().length ? batch : card;
  if (key === 'j' || key === 'k') move(card, key === 'j' ? 1 : -1);
  else if (key === 'x') card && box(card)?.click();
  else if (key === 'a') scope?.querySelector('button[data-allow], [data-allow] button')?.focus();
  else if (key === 'd') scope?.querySelector('button[data-deny], [name=reason]')?.focus();
  else return;
  event.preventDefault();
});
