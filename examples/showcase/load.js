// Fetches the program, shows how far that has got, and starts it. `say` is in index.html.

import { fetchWhole, keepBrowserKeys, showScene } from './page.js';

const notice = document.querySelector('#notice');
const progress = notice.querySelector('progress');

// The file is compressed already, so that it is small on a host that compresses nothing.
async function download() {
  const response = await fetchWhole('showcase.wasm-gzip');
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

// Bevy would only log a picture that does not arrive, and draw nothing in its place.
async function fetchPictures() {
  const names = (await (await fetchWhole('pictures.txt')).text()).trim().split('\n');
  await Promise.all(names.map(async (name) => (await fetchWhole(name)).blob()));
}

showScene();
keepBrowserKeys();
if (document.createElement('canvas').getContext('webgl2')) {
  try {
    const [{ default: start }] = await Promise.all([import('./showcase.js'), fetchPictures()]);
    await start({ module_or_path: await download() });
    notice.hidden = true;
    addEventListener('error', (event) => say(`The scene has stopped: ${event.message}`));
  } catch (error) {
    say(`The showcase could not be started: ${error.message}`);
    console.error(error);
  }
} else {
  say('This page needs WebGL2, which this browser lacks or has switched off.');
}
