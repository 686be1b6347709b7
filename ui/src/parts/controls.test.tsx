import { render, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { useState } from "react";
import { expect, test, vi } from "vitest";
import { Button, Menu, MenuItem, NumberInput, Slider, Stepper } from ".";

const field = () => screen.getByRole<HTMLInputElement>("spinbutton");

function Memory({ onValidity }: { onValidity?: (valid: boolean) => void }) {
  const [value, setValue] = useState(4);
  return (
    <>
      <NumberInput value={value} onChange={setValue} onValidity={onValidity} />
      <Button onClick={() => setValue(8)}>Reset</Button>
      <output>{value}</output>
    </>
  );
}

test("a number keeps its decimal comma as typed", async () => {
  render(<Memory />);
  await user.clear(field());
  await user.type(field(), "1,50");
  expect(field().value).toBe("1,50");
  expect(screen.getByRole("status").textContent).toBe("1.5");
});

test("text that is no number is flagged until the value is set from outside", async () => {
  const onValidity = vi.fn();
  render(<Memory onValidity={onValidity} />);
  await user.type(field(), "x");
  expect([field().value, screen.getByRole("status").textContent]).toEqual(["4x", "4"]);
  await user.click(screen.getByText("Reset"));
  expect(field().value).toBe("8");
  expect(onValidity.mock.calls).toEqual([[false], [true]]);
});

test("a stepper stops at its limits", async () => {
  const onChange = vi.fn();
  render(<Stepper value={4} max={4} onChange={onChange} />);
  await user.type(field(), "{ArrowUp}{ArrowDown}");
  expect(onChange.mock.calls).toEqual([[4], [3]]);
});

test("a slider moves from stop to stop", async () => {
  const onChange = vi.fn();
  render(<Slider label="RAM" values={[2, 8, 32]} value={8} onChange={onChange} />);
  await user.tab();
  await user.keyboard("{ArrowRight}");
  expect(onChange.mock.calls).toEqual([[32]]);
});

test("a disabled button tells the keyboard why, and neither submits nor opens a menu", async () => {
  const act = vi.fn();
  const button = (
    <Button type="submit" disabledBecause="The account is read-only." onClick={act}>
      Delete
    </Button>
  );
  render(
    <form onSubmit={act}>
      <Menu trigger={button}>
        <MenuItem onSelect={act}>Now</MenuItem>
      </Menu>
    </form>,
  );
  await user.tab();
  expect(screen.getByRole("tooltip").textContent).toBe("The account is read-only.");
  await user.keyboard("{Enter}");
  expect(screen.queryByRole("menu")).toBeNull();
  await user.click(screen.getByText("Delete"));
  expect(screen.queryByRole("menu")).toBeNull();
  expect(act).not.toHaveBeenCalled();
});
