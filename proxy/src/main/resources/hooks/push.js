// Drives <button data-push>, which switches this browser's notifications on and off, and tells how
// that went in the element marked data-push-status.
import { request } from '/assets/http.js';

(async () => {
  const button = document.querySelector('[data-push]');
  const say = text => document.querySelector('[data-push-status]')?.replaceChildren(text);

  if (!('serviceWorker' in navigator && 'PushManager' in window)) {
    button.disabled = true;
    say(isSecureContext
      ? 'This browser has no web push here. On an iPhone or iPad, add Toolgate to the Home Screen and open it from there.'
      : 'Notifications need an https address, or localhost.');
    return;
  }

  async function api(method, route, body) {
    const options = { method, headers: { 'content-type': 'application/json' }, body: body && JSON.stringify(body) };
    const response = await request(`/api/v1/push${route}`, options);
    if (!response.ok) throw new Error((await response.json()).detail);
    return response.status === 204 ? null : response.json();
  }

  let pushManager, publicKey, subscription, id;

  function show() {
    button.textContent = id ? 'Switch notifications off' : 'Switch notifications on';
    say(id ? 'This browser is notified of requests that you can approve.' : 'This browser gets no notifications.');
  }

  async function attempt(work) {
    button.disabled = true;
    try {
      await work();
      show();
    } catch (error) {
      show();
      say(error.name === 'NotAllowedError' ? 'Allow notifications for this site in the browser, then try again.' : error.message);
    }
    button.disabled = !publicKey;
  }

  async function switchOn() {
    // Safari subscribes only in the click itself, so the key was fetched before.
    subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: publicKey });
    ({ id } = await api('POST', '/subscriptions', subscription));
  }

  async function switchOff() {
    await api('DELETE', `/subscriptions/${id}`);
    id = undefined;
    await subscription.unsubscribe();
  }

  button.addEventListener('click', () => attempt(id ? switchOff : switchOn));
  await attempt(async () => {
    await navigator.serviceWorker.register('/sw.js');
    ({ pushManager } = await navigator.serviceWorker.ready);
    ({ publicKey } = await api('GET', ''));
    subscription = await pushManager.getSubscription();
    if (!subscription) return;
    const subscribedKey = btoa(String.fromCharCode(...new Uint8Array(subscription.options.applicationServerKey)));
    if (subscribedKey.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '') === publicKey) {
      ({ id } = await api('POST', '/subscriptions', subscription));
    } else {
      // It was made for an earlier database at this address, and would never be pushed to.
      await subscription.unsubscribe();
    }
  });
})();
