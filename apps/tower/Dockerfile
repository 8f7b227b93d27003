# Build from the repository's root: docker build -f apps/tower/Dockerfile .
ARG NODE_VERSION=26

FROM node:${NODE_VERSION}-trixie-slim AS build
WORKDIR /source
COPY . .
RUN npm pack --pack-destination /tmp

FROM node:${NODE_VERSION}-trixie-slim
# Debian keeps only the current version of each package, so a pin would soon break the build.
# hadolint ignore=DL3008
RUN apt-get update \
  && apt-get install -y --no-install-recommends bubblewrap ca-certificates git openssh-client tini \
  && rm -rf /var/lib/apt/lists/*
# The npm packages of the agents' CLIs, separated by spaces.
ARG AGENT_CLIS=""
# hadolint ignore=DL3016,SC2086
RUN --mount=from=build,source=/tmp,target=/packed \
  npm install --global /packed/layover-*.tgz ${AGENT_CLIS} \
  && npm cache clean --force \
  && install -d -o node -g node /factory

USER 1000:1000
ENV HOME=/home/node LAYOVER_DATA_DIR=/home/node/layover
VOLUME /home/node
WORKDIR /factory
EXPOSE 7878
HEALTHCHECK --interval=15s --start-period=60s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:7878/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
# tini reaps what runs leave behind, and passes SIGTERM to the Tower alone, which then drains.
ENTRYPOINT ["tini", "--", "layover"]
CMD ["serve", "--no-console", "--addr", "0.0.0.0:7878"]
