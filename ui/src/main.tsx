import "./styles/index.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./App";
import { followChanges, queryClient, toastFailure } from "./backend/client";
import { overviewQuery } from "./backend/queries";
import { syncNow } from "./domain/AccountSync";
import { comingQuery } from "./screens/fleet/usePage";

const root = document.getElementById("root");
if (!root) throw new Error("index.html has no #root");

window.addEventListener("online", () => syncNow(null));

const LONGEST_BLANK_MS = 250;

/** Gathers what the first screen needs, so that it is drawn once instead of piece by piece. */
async function prepare() {
  // Until styles are first worked out, the page may not know of its fonts.
  getComputedStyle(document.body).fontFamily;
  const font = document.fonts.load("13px Inter", "a1");
  // Listening starts before the first read, so that no change falls between the two.
  await followChanges().catch(toastFailure);
  const answers = [
    queryClient.prefetchQuery(overviewQuery),
    queryClient.prefetchQuery(comingQuery()),
  ];
  const patience = new Promise((resolve) => setTimeout(resolve, LONGEST_BLANK_MS));
  await Promise.race([Promise.allSettled([font, ...answers]), patience]);
}

prepare().then(() =>
  createRoot(root).render(
    <StrictMode>
      <QueryClientProvider client={queryClient}>
        <App />
      </QueryClientProvider>
    </StrictMode>,
  ),
);
