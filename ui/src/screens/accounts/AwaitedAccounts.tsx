import { useQuery } from "@tanstack/react-query";
import { toastFailure } from "../../backend/client";
import { live } from "../../backend/queries";
import { commands } from "../../bindings";
import { prompt } from "../../navigation";
import { Banner, Button } from "../../parts";
import { useClouds } from "./clouds";

/** What merged files hold for accounts that are not here yet. */
export function AwaitedAccounts() {
  const clouds = useClouds();
  const { data = [] } = useQuery({
    queryKey: ["awaited"],
    queryFn: commands.awaitedAccounts,
    ...live("accounts"),
  });
  return data.map(({ account: { name, cloud }, holds }) => (
    <Banner
      key={`${cloud} ${name}`}
      flush
      action={
        <>
          <Button size="small" onClick={() => prompt({ type: "addAccount" })}>
            Add it
          </Button>
          <Button
            size="small"
            variant="quiet"
            aria-label={`Forget ${name}`}
            onClick={() => commands.stopAwaiting(name).catch(toastFailure)}
          >
            Forget
          </Button>
        </>
      }
    >
      A merged workspace holds {holds} for the {clouds.find(({ id }) => id === cloud)?.label}{" "}
      account <strong>{name}</strong>. Add it under any name, and they apply.
    </Banner>
  ));
}
