// The service worker, which only shows notifications. It caches nothing.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

worker.addEventListener("message", (event) => {
  const { text, url } = event.data;
  const tab = /** @type {Client} */ (event.source).id;
  // With a tag, a game's notification takes the place of its last.
  const options = { body: text, icon: "icon.png", tag: url, renotify: true, data: { tab, url } };
  event.waitUntil(worker.registration.showNotification("Tic-tac-toe", options));
});

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(showTab(event.notification.data));
});

/** @param {{tab: string, url: string}} sender */
async function showTab({ tab, url }) {
  const client = await worker.clients.get(tab);
  return client instanceof WindowClient ? client.focus() : worker.clients.openWindow(url);
}
