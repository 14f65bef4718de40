// Allowing and denying, by pointer and by key. What an answer covers is fixed when it is given.
import { json, report } from './http.js';
import { prove } from './factors.js';
import { follow } from './requests.js';

const API = '/api/v1/approvals';
const batch = document.getElementById('batch');
const { factors, origin } = document.body.dataset;
let answering = false;
let news = null;

export const open = () => [...document.querySelectorAll('.request[data-status=pending]')];
const box = card => card.querySelector('[data-select]');
const selectable = () => open().filter(card => !card.inert);
const selected = () => open().filter(card => box(card)?.checked);
const allowButton = scope => scope?.querySelector('form[data-allow] button');

/** Brings the controls in line with the requests and the selection. */
export function showControls() {
  if (factors === 'passkey' && location.origin !== origin) {
    for (const form of document.querySelectorAll('.request[data-factor] form[data-allow]')) {
      const textContent = `Allowing this takes your passkey, which works only at ${origin}. Open the console there.`;
      form.replaceWith(Object.assign(document.createElement('p'), { className: 'muted', textContent }));
    }
  }
  if (!batch) return;
  const cards = selected();
  const barred = cards.filter(card => !allowButton(card)).length;
  batch.querySelector('[data-count]').textContent = cards.length ? `${cards.length} selected` : 'Select all';
  batch.querySelector('[data-all]').checked = cards.length > 0 && cards.length === open().length;
  batch.querySelector('[data-deny] button').disabled = !cards.length;
  allowButton(batch).disabled = !cards.length || barred > 0;
  const why = barred ? `You cannot allow ${barred} of these. Each says why.` : 'Select requests to answer them together.';
  const hint = document.getElementById('batch-hint');
  const missed = document.querySelector('.request[data-missed]') ? 'A selected request was settled meanwhile.' : null;
  const text = news?.text ?? missed ?? (allowButton(batch).disabled ? why : '');
  if (hint.textContent !== text) hint.textContent = text;
  hint.className = news?.tone ?? '';
}

async function allow(cards, { remember = 'once', pathPrefix, commandPrefix }) {
  const ids = cards.map(card => card.dataset.id);
  const typed = prefix => remember !== 'once' && prefix?.trim() || undefined;
  const yes = { ids, remember, pathPrefix: typed(pathPrefix), commandPrefix: typed(commandPrefix) };
  const what = ids.length === 1 ? 'this call' : `these ${ids.length} calls`;
  const proof = cards.some(card => 'factor' in card.dataset) && (await json(`/inbox/proof?ids=${ids}`)).needed
    ? await prove(`Allow ${what} ${remember === 'session' ? 'for the session' : remember}`, () => json(`${API}/passkey-options`, yes))
    : {};
  return proof && json(`${API}/approve`, { ...yes, ...proof });
}

/** Each request is denied with the batch's reason, or else with the one typed beside it. */
async function deny(cards, { reason }) {
  const reasonFor = card => reason || card.querySelector('[name=reason]')?.value || '';
  const groups = [...Map.groupBy(cards, reasonFor)];
  const replies = await Promise.allSettled(groups.map(([reason, group]) =>
    json(`${API}/deny`, { ids: group.map(card => card.dataset.id), reason })));
  const done = { items: replies.flatMap(reply => reply.value?.items ?? []), skipped: replies.flatMap(reply => reply.value?.skipped ?? []) };
  const failure = replies.find(reply => reply.reason)?.reason;
  if (failure && !done.items.length) throw failure;
  return { ...done, failure };
}

function summary(verb, { items, skipped, failure }) {
  const passed = items.filter(item => skipped.includes(item.id)).map(item =>
    `Skipped the call to ${item.tool.replace(`mcp__${item.server}__`, '').replace(/^builtin__/, '')} (${item.id}), which was already ${item.status}.`);
  const text = [`You ${verb} ${items.length - skipped.length}.`, ...passed, failure?.message ?? ''].join(' ').trim();
  return { text, tone: passed.length || failure ? 'warn' : '' };
}

async function answer(form) {
  if (answering) return;
  answering = true;
  const card = form.closest('.request');
  const cards = card ? [card] : [...document.querySelectorAll('.request[data-missed]'), ...selected()];
  const yes = 'allow' in form.dataset;
  news = null;
  if (card) report(form);
  try {
    const reply = await (yes ? allow : deny)(cards, Object.fromEntries(new FormData(form)));
    if (reply && !card) {
      news = summary(yes ? 'agreed to' : 'denied', reply);
      form.reset();
      cards.filter(each => reply.items.some(item => item.id === each.dataset.id)).forEach(each => { box(each).checked = false; });
    }
  } catch (error) {
    if (card) report(form, error);
    else news = { text: error.message, tone: 'bad' };
  }
  // The regular poll reports a gateway that cannot be reached, and tries again.
  await Promise.allSettled(cards.map(follow));
  if (card || news && news.tone !== 'bad') cards.forEach(each => delete each.dataset.missed);
  if (!card && batch.contains(document.activeElement) && !selected().length) cards.at(-1)?.focus({ preventScroll: true });
  answering = false;
  showControls();
}

document.addEventListener('submit', event => {
  if (!event.target.matches('[data-allow], [data-deny]')) return;
  event.preventDefault();
  answer(event.target);
});

document.addEventListener('change', ({ target }) => {
  if (!target.matches('[data-all], [data-select]')) return;
  if (target.matches('[data-all]')) selectable().forEach(card => { box(card).checked = target.checked; });
  news = null;
  showControls();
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

// No text, typed into the wrong place or window, may allow anything. So no letter leads to Allow, a letter
// leads away from it, and Enter allows only on the button itself.
document.addEventListener('keydown', event => {
  const { key, target } = event;
  if (document.querySelector('dialog[open]')) return;
  const typing = target.matches('textarea, select, input:not([type=checkbox], [type=radio])');
  const inAllow = target.closest('form[data-allow]');
  const card = batch ? target.closest('.request') : open()[0];
  const scope = selected().length ? batch : card;
  const leave = () => card ? card.focus({ preventScroll: true }) : target.blur();
  if (inAllow && key === 'Enter' && (event.repeat || !target.matches('button'))) return event.preventDefault();
  if (typing) target.toggleAttribute('data-sent', key === 'Enter');
  if (typing) return key === 'Escape' && leave();
  if ('interrupted' in target.dataset) return key === 'Escape' && delete target.dataset.interrupted;
  if (inAllow && /^\S$/u.test(key)) leave();

  if (key === 'Enter' && (event.ctrlKey || event.metaKey)) {
    if (target.matches('a') || !scope) return;
    allowButton(scope)?.focus();
  } else if (event.ctrlKey || event.metaKey || event.altKey) return;
  else if (key === 'j' || key === 'k') move(card, key === 'j' ? 1 : -1);
  else if (key === 'x') card && box(card)?.click();
  else if (key === 'd') scope?.querySelector('[name=reason]')?.focus();
  else return;
  event.preventDefault();
});
