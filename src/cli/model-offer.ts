/** It spends the user's quota, so only they can turn it on. */
export const MODEL_OFFER =
  "To have your agent find lessons after each session, on your quota: memrepo config set model.command auto";
