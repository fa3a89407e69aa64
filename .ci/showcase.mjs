// Serves the showcase on loopback and plays it. Usage: node showcase.mjs SITE FOLDER_FOR_PICTURES

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, statSync } from 'node:fs';
import { chromium } from 'playwright-core';

const [site, pictures] = process.argv.slice(2);
const MOST_BYTES = 12e6;
const DESKTOP = { viewport: { width: 1100, height: 700 } };
const PHONE = { viewport: { width: 420, height: 760 }, hasTouch: true, isMobile: true };

// Slowly, since a frame that is drawn in software takes long.
async function drag(page, from, to = from, button = 'left') {
  const steps = [['move', ...from], ['down', { button }], ['move', ...to], ['up', { button }]];
  for (const [action, ...values] of steps) {
    await page.mouse[action](...values);
    await page.waitForTimeout(700);
  }
}

const VISITS = [
  ['demo', DESKTOP, (page) => drag(page, [850, 250], [850, 170], 'right')],
  ['crowd', DESKTOP, (page) => drag(page, [550, 330])],
  ['horde', DESKTOP, (page) => drag(page, [550, 200])],
  ['floors', DESKTOP, (page) => drag(page, [760, 190])],
  ['search_lab', DESKTOP, (page) => drag(page, [162, 317], [250, 160])],
  ['demo', PHONE, (page) => page.touchscreen.tap(330, 350)],
  ['floors', PHONE, (page) => page.touchscreen.tap(300, 310)],
];

// Every scene has red units. This takes a picture, and returns which of its pixels are red.
async function unitPixels(page, path) {
  const png = (await page.screenshot({ path, timeout: 120_000 })).toString('base64');
  return page.evaluate(async (png) => {
    const picture = await createImageBitmap(await (await fetch(`data:image/png;base64,${png}`)).blob());
    const canvas = new OffscreenCanvas(picture.width, picture.height).getContext('2d');
    canvas.drawImage(picture, 0, 0);
    const { data } = canvas.getImageData(0, 0, picture.width, picture.height);
    const isRed = (at) => data[4 * at] > 140 && data[4 * at] > 2 * Math.max(data[4 * at + 1], data[4 * at + 2]);
    return [...Array(data.length / 4).keys()].filter(isRed);
  }, png);
}

async function eventually(what, check) {
  for (const began = Date.now(); Date.now() - began < 90_000; await new Promise((done) => setTimeout(done, 1500))) {
    const result = await check();
    if (result) return result;
  }
  assert.fail(what);
}

async function play(browser, address, [scene, device, click]) {
  const name = device.hasTouch ? `${scene}-by-touch` : scene;
  const page = await browser.newPage(device);
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (line) => (line.type() === 'error' || line.text().includes('ERROR')) && errors.push(line.text()));
  await page.goto(`${address}/#${scene}`, { waitUntil: 'commit' });
  await page.waitForSelector('#notice', { state: 'attached' });
  await page.waitForSelector('#notice', { state: 'hidden', timeout: 120_000 });
  const before = await eventually(`${name} shows no units`, async () => {
    assert.deepEqual(errors, []);
    const pixels = await unitPixels(page, `${pictures}/${name}-before.png`);
    return pixels.length > 5 && new Set(pixels);
  });
  const canvas = await page.locator('canvas').boundingBox();
  assert.deepEqual([canvas.width, Math.round(canvas.y + canvas.height)], Object.values(device.viewport), 'the fit');
  await click(page);
  await eventually(`the units of ${name} do not move`, async () => {
    const after = await unitPixels(page, `${pictures}/${name}-after.png`);
    return after.filter((pixel) => !before.has(pixel)).length > before.size / 2;
  });
  assert.deepEqual(errors, []);
  console.log(`${name}: units moved, no errors`);
  await page.close();
}

async function expectNotice(browser, address, words, prepare) {
  const page = await browser.newPage(DESKTOP);
  await prepare(page);
  await page.goto(address, { waitUntil: 'commit' });
  await page.getByText(words).waitFor();
  await page.close();
}

const files = readdirSync(site, { recursive: true }).map((file) => statSync(`${site}/${file}`));
const bytes = files.filter((file) => file.isFile()).reduce((sum, file) => sum + file.size, 0);
assert.ok(bytes <= MOST_BYTES, `the showcase takes ${bytes} bytes`);

const server = spawn('python3', ['-u', '-m', 'http.server', '--bind', '127.0.0.1', '--directory', site, '0'], {
  stdio: ['ignore', 'pipe', 'ignore'],
});
process.on('exit', () => server.kill());
const address = `http://127.0.0.1:${String(await once(server.stdout, 'data')).match(/port (\d+)/)[1]}`;
const quiet = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--no-first-run'];
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: quiet });

await expectNotice(browser, address, 'needs WebGL2', (page) =>
  page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null)),
);
await expectNotice(browser, address, /Loading: [\d.]+ MB/, async (page) => {
  const session = await page.context().newCDPSession(page);
  const slow = { offline: false, latency: 0, downloadThroughput: 1e6, uploadThroughput: 1e6 };
  await session.send('Network.emulateNetworkConditions', slow);
});
for (const visit of VISITS) await play(browser, address, visit);
await browser.close();
console.log(`the showcase plays in Chromium, and takes ${(bytes / 1e6).toFixed(1)} MB`);
process.exit();
