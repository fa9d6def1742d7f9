// One is registered for each recipient, with the address of that inbox in its query.
const inbox = new URL(new URLSearchParams(location.search).get('inbox') ?? '/', location.origin);

self.addEventListener('push', (event) => {
  const { id, title, body } = event.data.json();
  // With the tag, a push that is repeated replaces the first.
  event.waitUntil(self.registration.showNotification(title, { body, tag: id, icon: '/icon.svg' }));
});

self.addEventListener('notificationclick', (event) => {
  event.notification.close();
  event.waitUntil(self.clients.openWindow(inbox.href));
});
