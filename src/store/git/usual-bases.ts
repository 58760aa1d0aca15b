/** Where the reviewed branch is looked for, in order, when none is named. */
export const USUAL_BASES = [
  "refs/remotes/origin/HEAD",
  "refs/heads/main",
  "refs/heads/master",
  "refs/remotes/origin/main",
  "refs/remotes/origin/master",
];
