import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  build: {
    outDir: "static",
    // The content security policy allows no data: script or font, so the AudioWorklet must stay a file.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1500,
    reportCompressedSize: false,
  },
  server: { proxy: { "^/(api|openapi.json)": { target: "http://127.0.0.1:8080", ws: true } } },
});
