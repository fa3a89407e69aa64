// One scene in one page: the mouse and the fingers that play it, and what is seen of it.

import assert from 'node:assert/strict';

// A frame that is drawn in software takes long, so each action is given some frames.
const FRAMES = 3;

export class Visit {
  errors = [];
  log = [];
  #pictureCount = 0;

  constructor(page, pictures) {
    Object.assign(this, { page, pictures });
    page.on('pageerror', (error) => this.errors.push(error.message));
    page.on('console', (line) => {
      (line.type() === 'error' || line.text().includes('ERROR') ? this.errors : this.log).push(line.text());
    });
  }

  async open(address) {
    const { page } = this;
    this.session = await page.context().newCDPSession(page);
    await page.goto(address, { waitUntil: 'commit' });
    await page.waitForSelector('#notice', { state: 'attached' });
    await page.waitForSelector('#notice', { state: 'hidden', timeout: 120_000 });
    await this.eventually('no units are shown', async () => {
      const { units, blueUnits } = await this.look();
      return units.length + blueUnits.length > 5;
    });
    this.canvas = await page.locator('canvas').boundingBox();
    const { x, y, width, height } = this.canvas;
    assert.deepEqual({ width: x + width, height: Math.round(y + height) }, page.viewportSize(), 'the fit');
    assert.match(await page.locator('section:not([hidden]) pre').textContent(), /^\/\/ examples.*\n.+\n[^]*};?$/);
  }

  async eventually(fault, check) {
    for (const began = Date.now(); Date.now() - began < 90_000; await this.wait()) {
      assert.deepEqual(this.errors, []);
      if (await check()) return;
    }
    assert.fail(fault);
  }

  count(words) {
    return this.log.filter((line) => line.includes(words)).length;
  }

  logs(words, times = 1) {
    return this.eventually(`"${words}" is not logged`, () => this.count(words) >= times);
  }

  async wait() {
    for (let frame = 0; frame < FRAMES; frame++) await this.page.evaluate(() => new Promise(requestAnimationFrame));
  }

  /** A point of the page, from shares of the canvas's width and height. */
  at(across, down) {
    return [this.canvas.x + across * this.canvas.width, this.canvas.y + down * this.canvas.height];
  }

  async mouse(action, ...values) {
    await this.page.mouse[action](...values);
    await this.wait();
  }

  async drag(from, to = from, button = 'left') {
    await this.mouse('move', ...from);
    await this.mouse('down', { button });
    await this.mouse('move', ...to);
    await this.mouse('up', { button });
  }

  touch(type, ...points) {
    return this.session.send('Input.dispatchTouchEvent', { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
  }

  async tap(point) {
    await Promise.all([this.touch('touchStart', point), this.touch('touchEnd')]);
    await this.wait();
  }

  async hold(point) {
    await this.touch('touchStart', point);
    await this.wait();
    await this.page.waitForTimeout(700);
    await this.wait();
    await this.touch('touchEnd');
  }

  /** Puts fingers down on the points `from`, and moves them at once to the points `to`. */
  async slide(from, to) {
    await Promise.all([this.touch('touchStart', ...from), this.touch('touchMove', ...to)]);
    await this.wait();
    await this.touch('touchEnd');
    await this.wait();
  }

  /** Takes a picture, and returns the points of the canvas that have the colours of some things. */
  async look() {
    const path = `${this.pictures}-${Math.min(this.#pictureCount++, 20)}.png`;
    const png = (await this.page.screenshot({ path, timeout: 120_000 })).toString('base64');
    return this.page.evaluate(async (png) => {
      const picture = await createImageBitmap(await (await fetch(`data:image/png;base64,${png}`)).blob());
      const [width, height] = [innerWidth, innerHeight];
      const canvas = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
      canvas.imageSmoothingEnabled = false;
      canvas.drawImage(picture, 0, 0, width, height);
      const { data } = canvas.getImageData(0, 0, width, height);
      const top = Math.ceil(document.querySelector('canvas').getBoundingClientRect().top);
      const where = (test) => {
        const points = [];
        for (let at = top * width; at < width * height; at++) {
          if (test(data[4 * at], data[4 * at + 1], data[4 * at + 2])) points.push([at % width, Math.floor(at / width)]);
        }
        return points;
      };
      const exactly = (...color) => (...pixel) => pixel.every((value, at) => Math.abs(value - color[at]) < 3);
      // Only the ends of long runs, which leaves out text and sprites of the same colour.
      const solid = (points) => points.filter(([x, y], at) => points[at - 40]?.[0] === x - 40 && points[at - 40][1] === y);
      return {
        units: where((red, green, blue) => red > 140 && red > 2 * Math.max(green, blue)),
        blueUnits: where((red, green, blue) => blue > 170 && blue > 2 * red),
        grass: where((red, green, blue) => green > 1.3 * Math.max(red, blue)).length,
        litButtons: solid(where(exactly(245, 205, 80))),
      };
    }, png);
  }

  /** Fails unless most of the `units` have left their places after `act`. */
  async movesUnits(act, units = 'units') {
    const before = new Set((await this.look())[units].map(String));
    await act();
    await this.eventually('the units do not move', async () => {
      return (await this.look())[units].filter((point) => !before.has(String(point))).length > before.size / 2;
    });
  }
}
