use crate::fixture::at;
use nodeyard_model::{
    Window,
    window::{DaySlot, Slot},
};

#[test]
fn a_window_that_crosses_into_monday_is_open_until_it_ends() {
    let slot = Slot { start: 22 * 3600, length: 4 * 3600 };
    let window = Window::Weekly { days: vec![DaySlot { day: 6, slot }] };
    let next = |now| window.next(at(now)).unwrap().start;
    assert_eq!(next("2027-01-04T01:59:00Z"), at("2027-01-03T22:00:00Z"));
    assert_eq!(next("2027-01-04T02:00:00Z"), at("2027-01-10T22:00:00Z"));
    assert_eq!(window.to_string(), "Sun 22:00–02:00 UTC");
    assert_eq!(Window::AnyTime.next(at("2027-01-04T02:00:00Z")), None);
}
