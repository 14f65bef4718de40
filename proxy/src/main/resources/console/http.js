// Requests to the gateway, and telling the person how they went.

// The token is in localStorage, since a cookie is also sent to every other port of the host.
const CSRF = 'toolgate.csrf';
const SUCCESS_SHOWN = 8000;

export const keepCsrf = token => localStorage.setItem(CSRF, token);
export const headers = () => ({ 'Toolgate-Csrf': localStorage.getItem(CSRF) || 'none' });
export const UNREACHABLE = 'The gateway cannot be reached. Check your connection and try again.';
export const TIMEOUT = 90_000;

/** Goes to the sign-in page, unless leaving would lose something that was typed or is shown once. */
function sessionEnded() {
  if (!document.querySelector('dialog[open], form[data-edited]')) {
    location.assign(`/sign-in?next=${encodeURIComponent(location.pathname + location.search)}`);
  }
  return Object.assign(new Error('Your session has ended. Sign in again, then carry on here.'), { signedOut: true });
}

/** The error for a refusal's status and body, which a proxy in between may have written. */
export function refusal(status, body) {
  if (status === 401 && document.body.dataset.user) return sessionEnded();
  const unexplained = `The gateway answered ${status}. Try again.`;
  try {
    return new Error(JSON.parse(body).detail ?? unexplained);
  } catch {
    return new Error(unexplained);
  }
}

/** Gives the response whatever its status. The time limit ends when the response begins. */
export async function request(url, options = {}) {
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), TIMEOUT);
  try {
    return await fetch(url, { ...options, headers: { ...headers(), ...options.headers }, signal: limit.signal });
  } catch {
    throw new Error(UNREACHABLE);
  } finally {
    clearTimeout(timer);
  }
}

/** A GET, or with a body a POST. */
export async function send(url, body) {
  const response = await request(url, body && { method: 'POST', body: JSON.stringify(body) });
  if (!response.ok) throw refusal(response.status, await response.text());
  return response;
}

export const json = async (url, body) => (await send(url, body)).json();

/** Saves a response as a file. A plain link could not send the token. */
export async function save(response) {
  const link = document.createElement('a');
  link.download = response.headers.get('Content-Disposition')?.match(/filename="?([^";]+)/)?.[1] ?? 'toolgate';
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), TIMEOUT);
}

let hiding;
export function toast(text) {
  const place = document.getElementById('toast');
  place.textContent = text;
  clearTimeout(hiding);
  hiding = setTimeout(() => place.replaceChildren(), 3000 + 60 * text.length);
}

/** Writes an error's or a success's message into an element; with neither, empties it. */
export function show(place, outcome) {
  const text = new Text(outcome?.message);
  place.replaceChildren(...outcome ? [text] : []);
  place.classList.toggle('ok', Boolean(outcome?.ok));
  if (outcome?.ok) setTimeout(() => text.remove(), SUCCESS_SHOWN);
  if (outcome?.signedOut) {
    place.append(' ', Object.assign(document.createElement('a'), { href: '/sign-in', target: '_blank', textContent: 'Sign in in a new tab' }));
  }
}

/** The element for a control's messages: its form's, or else one at the end of its row or heading. */
function placeOf(control, create) {
  const row = control.closest('.rows > li, .heading');
  const place = control.closest('.answer, form:not(.answer *)')?.querySelector('.problem') ?? row?.querySelector(':scope > .problem');
  return place ?? (create && row?.appendChild(Object.assign(document.createElement('p'), { className: 'problem', role: 'alert' })));
}

/** Shows an outcome beside the control that caused it, and returns where; with none, clears the last. */
export function report(control, outcome) {
  const place = control.isConnected && placeOf(control, outcome);
  if (place) show(place, outcome);
  else if (outcome) toast(outcome.message);
  return place;
}
