/** The text of `dist/viewer/viewer.js`; see `vite.config.ts`. */
declare module "virtual:viewer-script" {
  const text: string;
  export default text;
}
