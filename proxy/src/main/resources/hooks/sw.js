// Shows pushed requests. It caches nothing and decides nothing: a notification only opens a page.
self.addEventListener('install', () => self.skipWaiting());

self.addEventListener('push', event => {
  const { title, body, tag, path } = event.data.json();
  event.waitUntil(self.registration.showNotification(title, { body, tag, icon: '/icons/192.png', data: { path } }));
});

self.addEventListener('notificationclick', event => {
  event.notification.close();
  const page = new URL(self.location.origin);
  page.pathname = event.notification.data.path;
  event.waitUntil(open(page.href));
});

async function open(url) {
  const windows = await self.clients.matchAll({ type: 'window', includeUncontrolled: true });
  const showing = windows.find(window => window.url === url);
  return showing ? showing.focus() : self.clients.openWindow(url);
}
