// Keeps the requests on a page current. A new one goes at the end and a settled one keeps its place
// and size, so nothing moves under the pointer.
import { json, toast } from './http.js';
import { open, showControls } from './answers.js';
import { arm, follow, load, remember } from './requests.js';

const POLL = 1500;
const MOST_OPEN = 50;
const MOST_WATCHED = 200;
const list = document.getElementById('cards');
const title = document.title;
const clockError = Date.parse(document.body.dataset.now) - Date.now();

const watched = () =>
  [...document.querySelectorAll('[data-version]:is([data-status=pending], [data-status=approved])')].slice(-MOST_WATCHED);

function countDown() {
  for (const left of document.querySelectorAll('.request:not(.settled) [data-until]')) {
    const seconds = Math.max(0, Math.round((Date.parse(left.dataset.until) - Date.now() - clockError) / 1000));
    const minutes = Math.floor(seconds / 60);
    left.textContent = minutes >= 60
      ? `${Math.floor(minutes / 60)} h ${minutes % 60} min`
      : `${minutes}:${String(seconds % 60).padStart(2, '0')} left`;
    left.classList.toggle('bad', seconds < 60);
  }
}

async function add(id) {
  const card = await load(id);
  list.append(card);
  arm(card);
  countDown();
  showControls();
}

async function refresh() {
  const requests = watched();
  const { ids, versions } = await json(`/inbox/waiting?shown=${requests.map(each => each.dataset.id)}`);
  document.getElementById('waiting').textContent = ids.length || '';
  document.title = ids.length ? `(${ids.length}) ${title}` : title;
  for (const each of requests) {
    // A request without a version is no longer this person's to see.
    if (!versions[each.dataset.id]) return location.reload();
    if (versions[each.dataset.id] !== each.dataset.version) await follow(each);
  }
  showControls();
  if (!list) return;
  const shown = new Set([...list.children].map(card => card.dataset.id));
  const arrived = ids.filter(id => !shown.has(id)).slice(0, Math.max(0, MOST_OPEN - open().length));
  for (const id of arrived) await add(id);
  if (arrived.length) toast(arrived.length === 1 ? 'A new request is waiting.' : `${arrived.length} new requests are waiting.`);
}

async function poll() {
  await refresh().catch(error => toast(error.message));
  setTimeout(poll, list || watched().length ? POLL : 4 * POLL);
}

watched().forEach(remember);
showControls();
countDown();
setInterval(countDown, 1000);
poll();
