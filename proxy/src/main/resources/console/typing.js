// Keeps what was typed. A form has data-edited from its first change until it is saved or discarded.
import { ask } from './factors.js';

export const on = (type, listener) => document.addEventListener(type, listener);
export const sheet = document.getElementById('sheet');

/** Asks a question, whose safe answer is the default. */
export async function sure(question, yes, no = 'Cancel') {
  const dialog = document.getElementById('sure');
  dialog.querySelector('p').textContent = question;
  dialog.querySelector('[value=yes]').textContent = yes;
  dialog.querySelector('[autofocus]').textContent = no;
  return await ask(dialog) === 'yes';
}

async function dismiss(event) {
  event.preventDefault();
  if (!sheet.querySelector('[data-edited]') || await sure('Discard your changes?', 'Discard', 'Keep editing')) sheet.close();
}

on('input', ({ target }) => target.form?.matches(':not([method=dialog])') && target.form.toggleAttribute('data-edited', true));

// Browsers let a page refuse a dialog's "cancel" only once in a row, so the key is taken first.
on('keydown', event => event.key === 'Escape' && sheet?.open && !document.querySelector('dialog.small[open]') && dismiss(event));
sheet?.addEventListener('cancel', event => event.cancelable && dismiss(event));
sheet?.querySelector('.close').addEventListener('click', dismiss);
sheet?.addEventListener('close', () => sheet.querySelector('[data-edited]')?.removeAttribute('data-edited'));

let example;
on('click', async ({ target }) => {
  const button = target.closest('button[data-example]');
  if (!button) return;
  const editor = button.form.elements.entry;
  const typed = editor.value !== editor.defaultValue && editor.value !== example;
  if (typed && !await sure('Replace what you typed with this example?', 'Replace', 'Keep editing')) return;
  editor.value = example = button.dataset.example;
});

// An element with data-kept comes back after a reload of this tab, for that many seconds.
const KEPT = 'toolgate.kept';
export const forgetKept = () => sessionStorage.removeItem(KEPT);

const kept = document.querySelector('[data-kept]');
if (kept) {
  const details = kept.closest('details');
  const earlier = JSON.parse(sessionStorage.getItem(KEPT));
  const valid = earlier?.path === location.pathname && earlier.until > Date.now();
  const state = valid ? earlier : { path: location.pathname, until: Date.now() + 1000 * kept.dataset.kept, html: kept.innerHTML };
  if (valid) kept.innerHTML = state.html;
  details.open ||= Boolean(state.open);
  const store = () => sessionStorage.setItem(KEPT, JSON.stringify({ ...state, open: details.open }));
  details.addEventListener('toggle', store);
  store();
}
