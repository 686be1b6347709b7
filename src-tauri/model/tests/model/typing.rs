use crate::fixture::*;
use nodeyard_model::{field, typed::enter};

fn typed(id: &str, current: &str, text: &str) -> Result<String, String> {
    let field = field::find(&FIELDS, id).unwrap();
    let current = enter(field, None, current).unwrap_or_default();
    enter(field, current.as_ref(), text).map(|value| field.show(value.as_ref()))
}

#[test]
fn pasted_text_gives_the_same_labels_however_it_is_laid_out() {
    for text in [
        "a=1\nb=\nc=3",
        "\u{feff}a=1\r\nb=\r\n\r\nc=3\r\n",
        "a = 1, b =, c= 3",
        "a=\"1\" b= c='3';",
        "\"a=1\"\t\"b=\"\tc=3",
    ] {
        assert_eq!(typed("labels", "", text).unwrap(), "a=1, b=, c=3", "{text:?}");
    }
}

#[test]
fn entries_are_added_replaced_and_removed_as_in_kubectl() {
    assert_eq!(typed("labels", "a=1,b=2", "a- b=x- c=3").unwrap(), "b=x-, c=3");
    let both = "k=1:NoSchedule k=1:NoExecute";
    assert_eq!(typed("taints", both, "k=2:NO_EXECUTE").unwrap(), "k=1:NoSchedule, k=2:NoExecute");
    assert_eq!(typed("taints", both, "k:NoSchedule-").unwrap(), "k=1:NoExecute");
    assert_eq!(typed("taints", both, "k- other:noschedule").unwrap(), "other:NoSchedule");
}

#[test]
fn text_that_is_not_a_value_is_quoted_in_the_error() {
    for (id, text) in [
        ("labels", "tier"),
        ("taints", "k=v"),
        ("taints", "k:Sometimes"),
        ("ram", "1,024"),
        ("ram", "NaN"),
        ("scale", "-1"),
    ] {
        assert!(typed(id, "", text).unwrap_err().contains(&format!("\"{text}\"")), "{text}");
    }
    assert_eq!(typed("ram", "", " 0.5 gib").unwrap(), "0.5 GiB");
}
