//! Tokens from the `yc` command, which holds the sessions of single sign-on. It runs with no shell,
//! and nothing that it prints goes into an error.

use crate::{Error, ErrorKind, Result, input};
use secrecy::SecretString;
use std::{io, path::PathBuf, process::Stdio, time::Duration};
use tokio::process::Command;

/// Long enough to sign in through the browser that `yc` may open.
pub const TIMEOUT: Duration = Duration::from_secs(120);

/// A desktop app's PATH often lacks the folder that the installer adds to the shell's.
pub fn programs() -> Vec<PathBuf> {
    let installed = dirs::home_dir().map(|home| home.join("yandex-cloud/bin/yc"));
    ["yc".into()].into_iter().chain(installed).collect()
}

/// Runs the first of the programs that exists.
pub async fn create_token(
    programs: &[PathBuf],
    profile: &str,
    timeout: Duration,
) -> Result<SecretString> {
    let failed = |what: String| {
        let advice = format!(
            "Run `yc iam create-token --profile {profile}` in a terminal, then sign in again."
        );
        Error::new(ErrorKind::SignedOut, format!("The yc command {what}. {advice}"))
    };
    for program in programs {
        let mut command = Command::new(program);
        command
            .args(["iam", "create-token", "--profile", profile])
            .stdin(Stdio::null())
            .kill_on_drop(true);
        return match tokio::time::timeout(timeout, command.output()).await {
            Err(_) => Err(failed("did not finish in time".into())),
            Ok(Err(error)) if error.kind() == io::ErrorKind::NotFound => continue,
            Ok(Err(error)) => Err(failed(format!("could not be started: {error}"))),
            Ok(Ok(output)) if !output.status.success() => {
                Err(failed(format!("failed ({})", output.status)))
            }
            Ok(Ok(output)) => {
                let printed = String::from_utf8_lossy(&output.stdout);
                let mut words = printed.lines().filter_map(|line| input::token(line).ok());
                let token =
                    words.rfind(|word| word.matches('.').count() == 2 && !word.contains('/'));
                token.map(Into::into).ok_or_else(|| failed("printed no token".into()))
            }
        };
    }
    let message =
        "This profile needs the yc command, which is neither on PATH nor in ~/yandex-cloud/bin.";
    Err(Error::new(ErrorKind::SignedOut, message))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use secrecy::ExposeSecret;

    async fn run(script: &str, profile: &str, timeout: Duration) -> Result<SecretString> {
        let folder = tempfile::tempdir().unwrap();
        let (source, program) = (folder.path().join("source"), folder.path().join("yc"));
        std::fs::write(&source, format!("#!/bin/sh\n{script}\n")).unwrap();
        // A file that this process wrote can still be open in a sibling test's child, and so busy.
        let mut install = Command::new("install");
        assert!(install.arg(&source).arg(&program).status().await.unwrap().success());
        create_token(&[folder.path().join("absent"), program], profile, timeout).await
    }

    #[tokio::test]
    async fn the_profile_is_one_argument_and_notices_around_the_token_are_ignored() {
        let script = r#"[ "$#/$1/$2/$3/$4" = '4/iam/create-token/--profile/a b;$c' ] || exit 1
            printf 'Opening the browser.\nt1.a.b\nA new version is out.\n'"#;
        assert_eq!(run(script, "a b;$c", TIMEOUT).await.unwrap().expose_secret(), "t1.a.b");
    }

    #[tokio::test]
    async fn a_failure_says_what_happened_without_repeating_the_output() {
        for (script, timeout, expected) in [
            ("echo t1.secret.x; echo t1.secret.x >&2; exit 3", TIMEOUT, "failed (exit status: 3)"),
            ("echo no secret here", TIMEOUT, "printed no token"),
            ("exec sleep 60", Duration::from_millis(20), "did not finish"),
        ] {
            let message = run(script, "work", timeout).await.unwrap_err().message;
            assert!(message.contains(expected) && !message.contains("secret"), "{message}");
        }
        assert!(create_token(&[], "work", TIMEOUT).await.unwrap_err().message.contains("PATH"));
    }
}
