// Renders the PNGs in assets/ from the SVGs beside them: npm run icons
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { app, BrowserWindow } from 'electron';

const assets = join(import.meta.dirname, '..', 'assets');
const source = (name) => readFileSync(join(assets, `${name}.svg`), 'utf8');

/** macOS wants a black shape on nothing, which it tints itself. */
const template = (svg) => svg.replace(/<rect id="tile".*?>/, '').replaceAll('#fff', '#000');

const images = [
  ['icon', source('icon'), 1024],
  ['icon-128', source('icon'), 128],
  ['warning', source('warning'), 128],
  ...['tray/connected', 'tray/waiting', 'tray/trouble', 'tray/paused'].flatMap((name) => [
    [name, source(name), 16],
    [`${name}@2x`, source(name), 32],
    [`${name}-large`, source(name), 64],
    [`${name}Template`, template(source(name)), 18],
    [`${name}Template@2x`, template(source(name)), 36],
  ]),
];

/** Runs in the page. */
async function draw(svg, size) {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = Object.assign(document.createElement('canvas'), { width: size, height: size });
  canvas.getContext('2d').drawImage(image, 0, 0, size, size);
  return canvas.toDataURL().split(',')[1];
}

app.disableHardwareAcceleration();
app.on('session-created', (session) => session.setSpellCheckerLanguages([]));
app.on('ready', async () => {
  const { webContents } = new BrowserWindow({ show: false, webPreferences: { offscreen: true } });
  await webContents.loadURL('about:blank');
  for (const [name, svg, size] of images) {
    const png = await webContents.executeJavaScript(`(${draw})(${JSON.stringify(svg)}, ${size})`);
    writeFileSync(join(assets, `${name}.png`), png, 'base64');
  }
  app.quit();
});
