// Requests to the gateway, and telling the person how they went.

// In localStorage, since a cookie is also sent to every other port of the host.
const CSRF = 'toolgate.csrf';

export const csrf = () => localStorage.getItem(CSRF);
export const keepCsrf = token => localStorage.setItem(CSRF, token);
export const headers = () => ({ 'Toolgate-Csrf': csrf() || 'none' });
export const UNREACHABLE = 'The gateway cannot be reached. Check your connection and try again.';

export function signInAgain() {
  location.assign(`/sign-in?next=${encodeURIComponent(location.pathname + location.search)}`);
}

/** The error for a refusal's status and body, which a proxy in between may have written. */
export function refusal(status, body) {
  if (status === 401 && document.body.dataset.user) signInAgain();
  try {
    return new Error(JSON.parse(body).detail);
  } catch {
    return new Error(`The gateway answered ${status}. Try again.`);
  }
}

/** A GET, or with a body a POST. */
export async function send(url, body) {
  const post = body && { method: 'POST', body: JSON.stringify(body) };
  const response = await fetch(url, { headers: headers(), ...post }).catch(() => {
    throw new Error(UNREACHABLE);
  });
  if (!response.ok) throw refusal(response.status, await response.text());
  return response;
}

export const json = async (url, body) => (await send(url, body)).json();

let hiding;
export function toast(text) {
  const place = document.getElementById('toast');
  place.textContent = text;
  clearTimeout(hiding);
  hiding = setTimeout(() => place.replaceChildren(), 3000 + 60 * text.length);
}

/** Shows an error beside the control that caused it; with none, clears the last. */
export function report(control, error) {
  const place = control.closest('.answer, form:not(.answer *)')?.querySelector('.problem');
  if (place) place.textContent = error?.message ?? '';
  else if (error) toast(error.message);
}
