// What the page says before a scene has started, or when it cannot start.

import assert from 'node:assert/strict';

async function expectNotice(page, address, words) {
  await page.goto(address, { waitUntil: 'commit' });
  await page.getByText(words).waitFor();
}

const refusing = (file) => async (page, address) => {
  await page.route(`**/${file}`, (route) => route.fulfill({ status: 503 }));
  await expectNotice(page, address, 'could not be started');
  await page.waitForTimeout(500);
  assert.match(await page.locator('#notice').innerText(), /could not be started/);
};

const FILES = ['load.js', 'page.js', 'showcase.js', 'showcase.wasm-gzip', 'assets/tiles.png'];

export const PAGE_CHECKS = {
  'without WebGL2': async (page, address) => {
    await page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
    await expectNotice(page, address, 'needs WebGL2');
  },
  'before any script has arrived': async (page, address) => {
    await page.route('**/*.js', () => {});
    await expectNotice(page, address, 'Loading');
    assert.equal(await page.locator('#notice').innerText(), 'Loading');
  },
  'on a slow line': async (page, address) => {
    const session = await page.context().newCDPSession(page);
    const slow = { offline: false, latency: 0, downloadThroughput: 1e6, uploadThroughput: 1e6 };
    await session.send('Network.emulateNetworkConditions', slow);
    await expectNotice(page, address, /Loading: [\d.]+ MB/);
  },
  ...Object.fromEntries(FILES.map((file) => [`with a 503 for ${file}`, refusing(file)])),
};
