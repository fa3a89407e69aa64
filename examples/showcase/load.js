// Fetches the program, shows how far that has got, and starts the scene that the address names.

import start from './showcase.js';

const notice = document.querySelector('#notice');
const progress = notice.querySelector('progress');

/** @param {string} words */
function say(words) {
  notice.hidden = false;
  progress.hidden = true;
  notice.querySelector('p').textContent = words;
}

// The file is compressed already, so that it is small on a host that compresses nothing.
async function download() {
  const response = await fetch('showcase.wasm-gzip');
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const size = Number(response.headers.get('Content-Length'));
  let loaded = 0;
  const counter = new TransformStream({
    transform(chunk, stream) {
      loaded += chunk.length;
      say(`Loading: ${(loaded / 1e6).toFixed(1)} MB`);
      progress.hidden = false;
      if (size) progress.value = loaded / size;
      stream.enqueue(chunk);
    },
  });
  const program = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream('gzip'));
  return new Response(program, { headers: { 'Content-Type': 'application/wasm' } });
}

const links = [...document.querySelectorAll('nav a')];
(links.find((link) => link.hash === location.hash) ?? links[0]).setAttribute('aria-current', 'page');
// A page can start Bevy only once.
addEventListener('hashchange', () => location.reload());
addEventListener('error', (event) => say(`The scene has stopped: ${event.message}`));

if (document.createElement('canvas').getContext('webgl2')) {
  say('Loading');
  try {
    await start({ module_or_path: await download() });
    notice.hidden = true;
  } catch (error) {
    say(`The showcase could not be started: ${error.message}`);
    throw error;
  }
} else {
  say('This page needs WebGL2, which this browser lacks or has switched off.');
}
