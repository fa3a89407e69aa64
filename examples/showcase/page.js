// The page round the game: which scene is chosen, what is said about it, and which keys stay the browser's.

/** @param {string} file */
export async function fetchWhole(file) {
  const response = await fetch(file);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response;
}

/**
 * Fills `pre` with the block that begins with its `data-from`, and ends with its `data-to` at the same indentation.
 * @param {HTMLPreElement} pre
 */
async function quote(pre) {
  const { file, from, to } = pre.dataset;
  const lines = (await (await fetchWhole(`source/${file}`)).text()).split('\n');
  const first = lines.findIndex((line) => line.trimStart().startsWith(from));
  const indent = lines[first].indexOf(from);
  const last = lines.indexOf(' '.repeat(indent) + to, first);
  const block = lines.slice(first, last + 1).map((line) => line.slice(indent));
  pre.textContent = [`// examples/${file}`, ...block].join('\n');
}

export function showScene() {
  const links = [...document.querySelectorAll('nav a')];
  const link = links.find((link) => link.hash === location.hash) ?? links[0];
  link.setAttribute('aria-current', 'page');
  // A page can start Bevy only once.
  addEventListener('hashchange', () => location.reload());

  // On a phone, the explanation opens on request, over the scene.
  const about = document.querySelector('#about');
  const phone = matchMedia('(max-width: 699px), (max-height: 499px)');
  const fold = () => {
    about.open = !phone.matches;
    about.querySelector('summary').tabIndex = phone.matches ? 0 : -1;
  };
  phone.addEventListener('change', fold);
  fold();

  const section = about.querySelector(`[data-scene="${link.hash.slice(1)}"]`);
  section.hidden = false;
  const pre = section.querySelector('pre');
  quote(pre).catch((error) => (pre.textContent = `The code could not be fetched: ${error.message}`));
}

// The game would swallow every key. These never reach it.
export function keepBrowserKeys() {
  const isBrowsers = (event) => /^(Tab|F\d+)$/.test(event.key) || event.ctrlKey || event.metaKey || event.altKey;
  addEventListener('keydown', (event) => isBrowsers(event) && event.stopPropagation(), { capture: true });
}
