import "./styles/index.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./App";
import { followChanges, queryClient, toastFailure } from "./backend/client";
import { syncNow } from "./domain/AccountSync";

const root = document.getElementById("root");
if (!root) throw new Error("index.html has no #root");

window.addEventListener("online", () => syncNow(null));

// Listening starts before the first read, so that no change falls between the two.
followChanges()
  .catch(toastFailure)
  .then(() =>
    createRoot(root).render(
      <StrictMode>
        <QueryClientProvider client={queryClient}>
          <App />
        </QueryClientProvider>
      </StrictMode>,
    ),
  );
