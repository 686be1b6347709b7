//! The window starts hidden, and shows once its page has loaded.
//!
//! Asked to draw a page that has no frame yet, WebKitGTK without compositing stops the whole
//! program for half a second.

use tauri::{
    Webview,
    webview::{PageLoadEvent, PageLoadPayload},
};

pub fn once_loaded(webview: &Webview, load: &PageLoadPayload) {
    if load.event() == PageLoadEvent::Finished
        && let Err(error) = webview.window().show()
    {
        tracing::error!(%error, "the window did not show");
    }
}
