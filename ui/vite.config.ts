import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [react()],
  clearScreen: false,
  build: {
    // The content security policy refuses data: addresses.
    assetsInlineLimit: 0,
    // The bundle is read from the program itself, never downloaded.
    chunkSizeWarningLimit: 2000,
    reportCompressedSize: false,
  },
  test: {
    environment: "happy-dom",
    // Testing Library unmounts after each test only when `afterEach` is global.
    globals: true,
    env: { TZ: "Europe/Moscow" },
  },
});
