# Build from the repository's root: docker build -f apps/console/Dockerfile .
ARG NODE_VERSION=26

FROM node:${NODE_VERSION}-trixie-slim AS build
WORKDIR /source
COPY . .
RUN npm pack --pack-destination /tmp \
  && tar -xzf /tmp/layover-*.tgz -C /tmp

FROM node:${NODE_VERSION}-trixie-slim
WORKDIR /console
COPY --from=build /tmp/package/apps/console/dist /tmp/package/LICENSE /tmp/package/THIRD-PARTY-LICENSES.txt ./
USER 1000:1000
# Set TOWER_URL when you run it.
ENV HOSTNAME=0.0.0.0 PORT=7879 NEXT_TELEMETRY_DISABLED=1
EXPOSE 7879
HEALTHCHECK --interval=15s --start-period=30s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:7879/icon.svg').then(({ ok }) => process.exit(ok ? 0 : 1))"]
CMD ["node", "apps/console/server.js"]
