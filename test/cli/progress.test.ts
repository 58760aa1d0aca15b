import { expect, onTestFinished, test, vi } from "vitest";
import { flatMapWithProgress } from "../../src/text/progress.js";

function listen() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const heard: string[] = [];
  const work = (items, each) =>
    flatMapWithProgress({ onProgress: (message) => heard.push(message) }, "Work", items, each);
  return { heard, work };
}

test("quick work says nothing", () => {
  const { heard, work } = listen();
  expect(work([1, 2], (item) => [item, item])).toEqual([1, 1, 2, 2]);
  expect(heard).toEqual([]);
});

test("slow work is counted, and its line is cleared even when it fails", () => {
  const { heard, work } = listen();
  const failing = (item) => {
    if (item === 4) throw new Error("Stopped");
    vi.advanceTimersByTime(60);
  };
  expect(() => work([0, 1, 2, 3, 4, 5], failing)).toThrow("Stopped");
  expect(heard).toEqual(["Work: 2 of 6", "Work: 4 of 6", ""]);
});
