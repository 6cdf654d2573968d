import { readFile, writeFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";

import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";

/** The server sends `name.gz` in place of `name` to a browser that takes it. */
const gzipped: Plugin = {
  name: "gzipped",
  async writeBundle({ dir }, bundle) {
    for (const name of Object.keys(bundle).filter((name) => /\.(js|css)$/.test(name)))
      await writeFile(`${dir}/${name}.gz`, gzipSync(await readFile(`${dir}/${name}`)));
  },
};

export default defineConfig({
  plugins: [react(), gzipped],
  build: {
    outDir: "static",
    // The first versions with light-dark(), which every colour of the studio is.
    target: ["chrome123", "firefox120", "safari17.5"],
    // The content security policy allows no data: script or font, so the AudioWorklet must stay a file.
    assetsInlineLimit: 0,
    license: { fileName: "licenses.md" },
    chunkSizeWarningLimit: 1500,
    reportCompressedSize: false,
  },
  server: { proxy: { "^/(api|openapi.json)": { target: "http://127.0.0.1:8080", ws: true } } },
});
