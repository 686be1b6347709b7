// Credential files that come from outside a dialog: dropped on the window, or already on the machine.

import { useQuery } from "@tanstack/react-query";
import { getCurrentWebview } from "@tauri-apps/api/webview";
import { useEffect } from "react";
import { create } from "zustand";
import { commands } from "../../bindings";
import { prompt, useNavigation } from "../../navigation";

type CredentialFile = { path: string; profile: string | null };

/** `brought` waits here until a dialog takes it. */
export const useFiles = create<{ brought: CredentialFile | null; hovering: boolean }>(() => ({
  brought: null,
  hovering: false,
}));

/** Hands a file to the open dialog, or else starts adding an account with it. */
export function bring(brought: CredentialFile) {
  useFiles.setState({ brought });
  if (!useNavigation.getState().prompt) prompt({ type: "addAccount" });
}

/** Takes files dropped on the window, for as long as the component is mounted. */
export function useFileDrops() {
  useEffect(() => {
    const listening = getCurrentWebview().onDragDropEvent(({ payload }) => {
      useFiles.setState({ hovering: payload.type === "enter" || payload.type === "over" });
      const path = payload.type === "drop" && payload.paths[0];
      if (path) bring({ path, profile: null });
    });
    return () => void listening.then((stop) => stop());
  }, []);
}

export function useLocalProfiles() {
  const { data = [] } = useQuery({
    queryKey: ["localProfiles"],
    queryFn: commands.localProfiles,
    staleTime: 0,
  });
  return data.flatMap(({ offers, ...file }) => offers.map((offer) => ({ ...file, ...offer })));
}
