// Serves the showcase on loopback and plays it. Usage: node showcase.mjs SITE FOLDER_FOR_PICTURES [PART_OF_A_NAME]

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, statSync } from 'node:fs';
import { chromium } from 'playwright-core';
import { PAGE_CHECKS } from './page.mjs';
import { SCENE_CHECKS } from './scenes.mjs';
import { Visit } from './visit.mjs';

const [site, pictures, only = ''] = process.argv.slice(2);
const MOST_BYTES = 12e6;

const files = readdirSync(site, { recursive: true }).map((file) => statSync(`${site}/${file}`));
const bytes = files.filter((file) => file.isFile()).reduce((sum, file) => sum + file.size, 0);
assert.ok(bytes <= MOST_BYTES, `the showcase takes ${bytes} bytes`);

const server = spawn('python3', ['-u', '-m', 'http.server', '--bind', '127.0.0.1', '--directory', site, '0'], {
  stdio: ['ignore', 'pipe', 'ignore'],
});
process.on('exit', () => server.kill());
const address = `http://127.0.0.1:${String(await once(server.stdout, 'data')).match(/port (\d+)/)[1]}`;
const quiet = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--no-first-run'];

const failed = [];
async function attempt(name, check) {
  if (!name.includes(only)) return;
  await check().then(
    () => console.log(`ok: ${name}`),
    (error) => failed.push(name) && console.log(`FAILED: ${name}: ${error.stack}`),
  );
}

for (const ratio of [1, 2]) {
  // An emulated pixel ratio does not reach the size that the browser reports for a canvas. This one does.
  const args = [...quiet, `--force-device-scale-factor=${ratio}`];
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
  for (const [name, check] of ratio === 1 ? Object.entries(PAGE_CHECKS) : []) {
    await attempt(name, async () => {
      const page = await browser.newPage();
      await check(page, address).finally(() => page.close());
    });
  }
  // A large window at a ratio of 2 takes minutes to draw in software, so only one scene is played in it.
  const isPlayed = ([scene, device]) => ratio === 1 || device.hasTouch || scene === 'search_lab';
  for (const [scene, device, check] of SCENE_CHECKS.filter(isPlayed)) {
    const name = `${scene}-${device.hasTouch ? 'touch' : 'mouse'}-${ratio}x`;
    await attempt(name, async () => {
      const visit = new Visit(await browser.newPage({ ...device, deviceScaleFactor: ratio }), `${pictures}/${name}`);
      try {
        await visit.open(`${address}/#${scene}`);
        await check(visit);
        assert.deepEqual(visit.errors, []);
      } finally {
        await visit.page.close();
      }
    });
  }
  await browser.close();
}
assert.deepEqual(failed, []);
console.log(`the showcase plays in Chromium at pixel ratios 1 and 2, and takes ${(bytes / 1e6).toFixed(1)} MB`);
process.exit();
