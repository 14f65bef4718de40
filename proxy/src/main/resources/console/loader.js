// Fills the empty page that a browser gets when it navigates, by asking again with the session's token.
import { request, save } from './http.js';

// Replacing a document that is still loading would cancel its load.
const loaded = new Promise(resolve => addEventListener('load', () => setTimeout(resolve)));

async function load() {
  const response = await request(location.href, { headers: { Accept: 'text/html, */*' } });
  if (response.headers.get('Content-Type')?.startsWith('text/html')) {
    const [html] = await Promise.all([response.text(), loaded]);
    history.replaceState(null, '', response.url + location.hash);
    document.open();
    document.write(html);
    document.close();
  } else if (!response.ok) {
    throw new Error(`The gateway answered ${response.status}. Reload the page to try again.`);
  } else if (location.pathname.startsWith('/api/')) {
    await save(response);
  } else {
    location.replace((await response.json()).url);
  }
}

load().catch(error => { document.querySelector('.problem').textContent = error.message; });
