// What a visitor does in each scene, and what must follow.

import assert from 'node:assert/strict';

const DESKTOP = { viewport: { width: 1100, height: 700 } };
const PHONE = { viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true };
const FINGER = 44;

const middleOf = (points) => [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
const rowsOf = (points) => [...new Set(points.map(([, y]) => y))];

async function demoByMouse(visit) {
  await visit.movesUnits(() => visit.drag(visit.at(0.3, 0.4), visit.at(0.2, 0.4), 'right'));
  await visit.logs('arrived on', 12);

  // A stroke that is released off the map has ended.
  await visit.page.keyboard.press('q');
  await visit.logs('Build walls: on');
  await visit.drag(visit.at(0.3, 0.1), visit.at(0.3, -0.05));
  const { grass } = await visit.look();
  await visit.mouse('move', ...visit.at(0.7, 0.7));
  assert.ok((await visit.look()).grass > grass - 200, 'a wall is drawn after the release');

  await visit.page.keyboard.press('Tab');
  assert.equal(await visit.page.evaluate(() => document.activeElement.hash), '#demo');
}

async function demoByTouch(visit) {
  const before = await visit.look();
  const [x, y] = middleOf(before.units);
  await visit.slide([[x, y - 40], [x, y + 40]], [[x, y - 70], [x, y + 70]]);
  await visit.eventually('a pinch does not zoom', async () => (await visit.look()).units.length > 2 * before.units.length);
  await visit.page.waitForTimeout(3000);
  assert.equal(visit.count('Guard'), 0, 'a pinch sends the units off');

  // "Build walls" is the first of two rows of buttons.
  const button = [40, visit.at(0, 1)[1] - 1.7 * FINGER];
  await visit.tap(button);
  await visit.logs('Build walls: on');
  const lit = rowsOf((await visit.look()).litButtons);
  assert.ok(lit.at(-1) - lit[0] >= FINGER - 2 && lit[0] < button[1] && button[1] < lit.at(-1), 'the button is not lit');
  await visit.tap(button);
  await visit.logs('Build walls: off');
  await visit.tap(visit.at(0.7, 0.2));
  await visit.logs('Guard');
}

async function dragStart(visit, drag) {
  const from = middleOf((await visit.look()).units);
  const to = [from[0], from[1] - 100];
  await drag(from, to);
  await visit.eventually('the start does not follow', async () => {
    return Math.abs(middleOf((await visit.look()).units)[1] - to[1]) < 20;
  });
}

async function crowdByTouch(visit) {
  await visit.hold(visit.at(0.5, 0.4));
  await visit.logs('a boulder lands');
}

async function colonyByMouse(visit) {
  const { grass } = await visit.look();
  await visit.drag(visit.at(0.15, 0.1), visit.at(0.15, 0.75));
  await visit.eventually('no wall is built', async () => (await visit.look()).grass < grass - 2500);
}

export const SCENE_CHECKS = [
  ['demo', DESKTOP, demoByMouse],
  ['siege', DESKTOP, (visit) => visit.movesUnits(() => visit.page.keyboard.press('Space'), 'blueUnits')],
  ['colony', DESKTOP, colonyByMouse],
  ['crowd', DESKTOP, (visit) => visit.drag(visit.at(0.5, 0.4)).then(() => visit.logs('a boulder lands'))],
  ['horde', DESKTOP, (visit) => visit.movesUnits(() => visit.drag(visit.at(0.5, 0.2)))],
  ['floors', DESKTOP, (visit) => visit.movesUnits(() => visit.drag(visit.at(0.69, 0.22)))],
  ['search_lab', DESKTOP, (visit) => dragStart(visit, (from, to) => visit.drag(from, to))],
  ['demo', PHONE, demoByTouch],
  ['siege', PHONE, (visit) => visit.movesUnits(() => visit.tap(visit.at(0.7, 0.4)), 'blueUnits')],
  ['colony', PHONE, (visit) => visit.movesUnits(() => visit.tap(visit.at(0.9, 0.95)), 'blueUnits')],
  ['crowd', PHONE, crowdByTouch],
  ['horde', PHONE, (visit) => visit.movesUnits(() => visit.tap(visit.at(0.5, 0.2)))],
  ['floors', PHONE, (visit) => visit.movesUnits(() => visit.hold(visit.at(0.5, 0.12)))],
  ['search_lab', PHONE, (visit) => dragStart(visit, (from, to) => visit.slide([from], [to]))],
];
