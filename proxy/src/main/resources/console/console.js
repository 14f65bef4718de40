// What every page does. htmx sends the forms; these attributes add steps around a request:
//   data-sure     a question to confirm first
//   data-proof    takes a second factor, under this title
//   data-create   makes a passkey, and data-passkey uses one, with the options at this address
//   data-done     says this afterwards, and data-then goes there; with neither, the page reloads
import { UNREACHABLE, csrf, headers, json, keepCsrf, refusal, report, signInAgain, toast } from './http.js';
import { ask, createPasskey, prove, usePasskey } from './factors.js';

const on = (type, listener) => document.addEventListener(type, listener);
const sheet = document.getElementById('sheet');
const gathered = new WeakMap();
const busy = new WeakSet();

if (document.body.dataset.user && !csrf()) signInAgain();

async function sure(control) {
  document.getElementById('sure-question').textContent = control.dataset.sure;
  document.querySelector('#sure [value=yes]').textContent = control.textContent;
  return await ask(document.getElementById('sure')) === 'yes';
}

/** The further fields that a control's request needs, or null if the person backs out. */
async function gather(control) {
  const { dataset } = control;
  if (dataset.sure && !await sure(control)) return null;
  // The proof comes first, while the browser has no new passkey to offer for it.
  const fields = dataset.proof ? await prove(dataset.proof, () => json('/account/proof-options')) : {};
  if (fields && dataset.create) fields.created = await createPasskey(() => json(dataset.create));
  if (fields && dataset.passkey) fields.passkey = await usePasskey(() => json(dataset.passkey));
  return fields;
}

on('htmx:confirm', async event => {
  const { elt: control, issueRequest } = event.detail;
  event.preventDefault();
  if (busy.has(control)) return;
  busy.add(control);
  report(control);
  try {
    gathered.set(control, await gather(control));
    if (gathered.get(control)) await issueRequest(true);
  } catch (error) {
    report(control, error ?? new Error(UNREACHABLE));
  }
  busy.delete(control);
});

on('htmx:configRequest', ({ detail }) => {
  Object.assign(detail.headers, headers());
  for (const [name, value] of Object.entries(gathered.get(detail.elt))) {
    detail.parameters[name] = typeof value === 'string' ? value : JSON.stringify(value);
  }
  // A button with no fields sends no form, which the API would refuse.
  if (detail.formData.keys().next().done) delete detail.headers['Content-Type'];
});

on('htmx:beforeSwap', ({ detail }) => {
  const { xhr, requestConfig: { elt: control } } = detail;
  if (xhr.status >= 400) return report(control, refusal(xhr.status, xhr.responseText));
  if (xhr.getResponseHeader('Content-Type')?.startsWith('text/html')) return;
  detail.shouldSwap = false;
  const reply = JSON.parse(xhr.responseText || '{}');
  if ('csrf' in reply) keepCsrf(reply.csrf);
  const next = reply.url ?? control.dataset.then;
  if (control.dataset.done) toast(control.dataset.done);
  else if (next) location.assign(next);
  else location.reload();
});

on('htmx:afterSwap', ({ target }) => {
  localise(target);
  if (target.id !== 'sheet-body') return;
  if (!sheet.open) sheet.showModal();
  target.querySelector('[autofocus], select, textarea, input:not([type=hidden]), button')?.focus();
});

sheet?.addEventListener('close', () => sheet.querySelector('[data-changed]') && location.reload());

async function copy(button) {
  getSelection().selectAllChildren(button.previousElementSibling);
  // Over plain http there is no clipboard, so the text is left selected.
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(button.previousElementSibling.textContent);
  button.textContent = 'Copied';
}

on('click', ({ target }) => {
  const button = target.closest('button');
  if (button?.matches('[data-close]')) button.closest('dialog').close();
  if (button?.matches('[data-copy]')) copy(button);
  if (button?.dataset.example) button.form.elements.entry.value = button.dataset.example;
});

on('change', ({ target }) => {
  if (target.name !== 'way') return;
  for (const part of target.form.querySelectorAll('[data-way]')) part.disabled = part.dataset.way !== target.value;
});

on('keydown', event => {
  if (event.key !== 'Enter' || event.shiftKey || !event.target.matches('[data-enter]')) return;
  event.preventDefault();
  event.target.form.requestSubmit();
});

function localise(root) {
  for (const time of root.querySelectorAll('time')) {
    const at = new Date(time.dateTime);
    const year = at.getFullYear() === new Date().getFullYear() ? undefined : 'numeric';
    time.title = time.dateTime;
    time.textContent = at.toLocaleString([], { year, month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit' });
  }
}

localise(document);
