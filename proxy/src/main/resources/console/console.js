// What every page does. htmx sends the forms; these attributes add steps around a request:
//   data-sure     a question to confirm first
//   data-proof    takes a second factor, under this title
//   data-create   makes a passkey, and data-passkey uses one, with the options at this address
//   data-etag     the version of the entry that the request may change
//   data-done     says this afterwards, and data-then goes there; otherwise the page is brought up to date
// An element with data-result is emptied when what it answered may no longer hold.

// htmx is imported here so that it never sends a request before the listeners below are in place.
import htmx from './htmx.js';
import { TIMEOUT, UNREACHABLE, headers, json, keepCsrf, refusal, report, save, send, toast } from './http.js';
import { createPasskey, prove, usePasskey } from './factors.js';
import { follows, refresh } from './follow.js';
import { forgetKept, on, sheet, sure } from './typing.js';

const DONE = 'toolgate.done';
const gathered = new WeakMap();

htmx.config.timeout = TIMEOUT;

/** The further fields that a control's request needs, or null if the person backs out. */
async function gather(control) {
  const { dataset } = control;
  if (dataset.sure && !await sure(dataset.sure, control.textContent)) return null;
  // The proof comes first, while the browser has no new passkey to offer for it.
  const fields = dataset.proof ? await prove(dataset.proof, () => json('/account/proof-options')) : {};
  if (fields && dataset.create) fields.created = await createPasskey(() => json(dataset.create));
  if (fields && dataset.passkey) fields.passkey = await usePasskey(() => json(dataset.passkey));
  return fields;
}

const clearResults = root => root?.querySelectorAll('[data-result]').forEach(result => result.replaceChildren());

on('htmx:confirm', async event => {
  const { elt: control, issueRequest } = event.detail;
  event.preventDefault();
  // A second click, while the first is under way or has led elsewhere, sends nothing.
  if (control.ariaBusy) return;
  control.ariaBusy = 'true';
  report(control);
  clearResults(control);
  control.querySelector('[aria-invalid]')?.removeAttribute('aria-invalid');
  try {
    gathered.set(control, await gather(control));
    control.ariaBusy = null;
    if (gathered.get(control)) issueRequest(true);
  } catch (error) {
    conclude(control, error);
  }
});

on('htmx:configRequest', ({ detail }) => {
  const { etag } = detail.elt.dataset;
  Object.assign(detail.headers, headers(), etag && { 'If-Match': etag });
  for (const [name, value] of Object.entries(gathered.get(detail.elt))) {
    detail.parameters[name] = typeof value === 'string' ? value : JSON.stringify(value);
  }
  // A button with no fields sends no form, which the API would refuse.
  if (detail.formData.keys().next().done) delete detail.headers['Content-Type'];
});

on('htmx:beforeRequest', ({ detail }) => { detail.elt.ariaBusy = 'true'; });
on('htmx:sendError', ({ detail }) => conclude(detail.elt, new Error(UNREACHABLE)));
on('htmx:timeout', ({ detail }) => conclude(detail.elt, new Error('The gateway did not answer in time. Check whether this took effect before you try again.')));

on('htmx:beforeSwap', ({ detail }) => {
  const { xhr, requestConfig: { elt: control } } = detail;
  const html = xhr.getResponseHeader('Content-Type')?.startsWith('text/html');
  if (xhr.status === 412 && html) return showConflict(control, xhr.responseText);
  if (xhr.status >= 400) return conclude(control, labelled(control, xhr.getResponseHeader('Toolgate-Field'), refusal(xhr.status, xhr.responseText)));
  if (html) {
    control.ariaBusy = null;
    return;
  }
  detail.shouldSwap = false;
  succeed(control, JSON.parse(xhr.responseText || '{}'));
});

/** Starts an error with the label of the field at fault, and goes to that field. */
function labelled(form, name, error) {
  const field = name && form.querySelector(`[name="${name}"]`);
  const label = field?.closest('.choices')?.querySelector('legend') ?? field?.closest('label');
  if (!label) return error;
  field.ariaInvalid = 'true';
  field.focus();
  return new Error(`${label.firstChild.textContent.trim()}: ${error.message}`);
}

function showConflict(form, html) {
  const place = form.querySelector('[data-conflict]');
  place.innerHTML = html;
  htmx.process(place);
  place.scrollIntoView({ block: 'nearest' });
  conclude(form, new Error('Not saved. What you typed is still here.'));
}

function succeed(control, reply) {
  if ('csrf' in reply) {
    keepCsrf(reply.csrf);
    forgetKept();
  }
  control.removeAttribute('data-edited');
  const next = reply.url ?? control.dataset.then;
  const message = control.dataset.done ?? (next ? '' : 'Done.');
  if (next && !next.startsWith('/')) {
    // An app's own scheme leaves this page where it is.
    if (message) report(control, { message, ok: true });
    location.assign(next);
  } else if (next || !follows) {
    sessionStorage.setItem(DONE, message);
    if (next) location.assign(next);
    else location.reload();
  } else {
    if (sheet.contains(control)) sheet.close();
    else control.reset?.();
    conclude(control, { message, ok: true });
  }
}

/** Shows how an action went, and then its effect, which may take the message's place away. */
async function conclude(control, outcome) {
  control.ariaBusy = null;
  const place = report(control, outcome);
  await refresh({ afterAction: true });
  if (place && !place.getClientRects().length) toast(outcome.message);
}

on('htmx:afterSwap', ({ target }) => {
  localise(target);
  if (target.id !== 'sheet-body') return;
  if (!sheet.open) sheet.showModal();
  target.querySelector('[autofocus], select, textarea, input:not([type=hidden]), button')?.focus();
});

on('toolgate:redrawn', ({ target }) => {
  localise(target);
  clearResults(document);
});

on('input', ({ target }) => {
  clearResults(target.form);
  // A replay is no data-result, since Save must send its digest to show that it was seen. Only an edit clears it.
  if (target.name === 'entry') target.form.querySelector('#replay')?.replaceChildren();
});

sheet?.addEventListener('close', () => sheet.querySelector('[data-changed]') && (follows ? refresh() : location.reload()));

// A page that the back button restores would show the past, and keep its controls busy.
addEventListener('pageshow', ({ persisted }) => persisted && location.reload());

async function copy(button) {
  getSelection().selectAllChildren(button.previousElementSibling);
  try {
    await navigator.clipboard.writeText(button.previousElementSibling.textContent);
    button.textContent = 'Copied';
  } catch {
    // Over plain http there is no clipboard.
    button.textContent = 'Selected: copy it by hand';
  }
}

on('click', event => {
  const button = event.target.closest('button');
  if (button?.matches('[data-close]')) button.closest('dialog').close();
  if (button?.matches('[data-copy]')) copy(button);
  const download = event.target.closest('a[href^="/api/"]');
  if (!download) return;
  event.preventDefault();
  toast('Preparing the file…');
  send(download.href).then(save).catch(error => report(download, error));
});

on('change', ({ target }) => {
  if (target.name !== 'way') return;
  for (const part of target.form.querySelectorAll('[data-way]')) part.disabled = part.dataset.way !== target.value;
});

// In a field with data-enter, Enter submits. In a form with data-enter="nothing", whose buttons do
// opposite things, it presses only the button that it is on.
on('keydown', event => {
  const { key, shiftKey, target } = event;
  if (key !== 'Enter') return;
  if (target.matches('[data-enter=nothing] :is(input, select)')) event.preventDefault();
  if (shiftKey || !target.matches('textarea[data-enter]')) return;
  event.preventDefault();
  target.form.requestSubmit();
});

export function localise(root) {
  for (const time of root.querySelectorAll('time')) {
    const at = new Date(time.dateTime);
    const year = at.getFullYear() === new Date().getFullYear() ? undefined : 'numeric';
    time.title = time.dateTime;
    time.textContent = at.toLocaleString([], { year, month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit' });
  }
}

localise(document);

if (sessionStorage.getItem(DONE)) toast(sessionStorage.getItem(DONE));
sessionStorage.removeItem(DONE);
