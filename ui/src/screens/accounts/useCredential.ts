// What the user enters to sign in. Secrets are component state, so they go when the dialog does.

import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { commands, type Inspection, type Keep, type SignIn } from "../../bindings";
import { useFileDrops, useFiles } from "./files";

export type Way = "file" | "token" | "password";

const BLANK = {
  cloud: "",
  way: "file" as Way,
  path: "",
  /** Half a path is no error, so a typed one is judged only when it is submitted. */
  typingPath: false,
  profile: null as string | null,
  token: "",
  password: "",
  endpoint: "",
  region: null as string | null,
  linked: false,
};

type Entered = typeof BLANK;
export type Credential = ReturnType<typeof useCredential>;

export function useCredential(initial: Partial<Entered>, onFileBrought?: () => void) {
  const [entered, setEntered] = useState({ ...BLANK, ...initial });
  const enter = (change: Partial<Entered>) => setEntered((before) => ({ ...before, ...change }));
  const { way, profile, token, password, region } = entered;
  const path = way === "file" ? entered.path.trim() : "";

  useFileDrops();
  const brought = useFiles((files) => files.brought);
  useEffect(() => {
    if (!brought) return;
    useFiles.setState({ brought: null });
    enter({ ...brought, way: "file", typingPath: false });
    onFileBrought?.();
  });

  const inspection = useQuery({
    queryKey: ["inspection", entered.cloud, path],
    queryFn: () => commands.inspectFile(entered.cloud, path),
    enabled: path !== "",
    gcTime: 0,
  });
  const file = inspection.isSuccess ? inspection.data : undefined;
  const offerOf = (file?: Inspection) =>
    file?.offers.find((offer) => offer.profile === profile) ?? file?.offers[0];

  /** The file stays if it may be that cloud's too: several clouds take an openrc. */
  async function chooseCloud(cloud: string) {
    const reread = path ? await commands.inspectFile(cloud, path).catch(() => null) : null;
    enter({ cloud, region: null, ...(reread?.cloud !== cloud && { path: "" }) });
  }

  /** Reads the file afresh, as it may have been mended. Null if it cannot be used. */
  async function signIn(): Promise<SignIn | null> {
    const endpoint = entered.endpoint.trim() || null;
    if (way === "token") {
      return {
        cloud: entered.cloud,
        source: { type: "token", token },
        password: null,
        endpoint,
        region,
      };
    }
    enter({ typingPath: false });
    const { data, isSuccess } = await inspection.refetch();
    if (!isSuccess) return null;
    const offer = offerOf(data);
    return {
      cloud: data.cloud,
      source: { type: "file", path: data.path, profile: offer?.profile ?? null },
      password: offer?.needsPassword ? password : null,
      endpoint,
      region,
    };
  }

  const keep: Keep = entered.linked && way !== "token" ? "linked" : "sealedOrMemory";
  const lacking = {
    file: path ? null : "Choose a file first.",
    token: token.trim() ? null : "Paste a token first.",
    password: password ? null : "Type the password first.",
  };
  return {
    entered,
    enter,
    cloud: file?.cloud ?? entered.cloud,
    chooseCloud,
    offers: file?.offers ?? [],
    offer: offerOf(file),
    fileProblem: entered.typingPath ? undefined : inspection.error?.message,
    lacks: lacking[way],
    keep,
    signIn,
  };
}
