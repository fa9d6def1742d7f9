# docker build --file infra/Dockerfile --tag milepost .
FROM node:24-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY tsconfig.json ./
COPY schemas schemas
COPY sdk sdk
COPY services services
COPY infra infra
RUN npm run build && npm prune --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:24-slim
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
RUN mkdir bin && ln -s ../dist/services/cli/main.js bin/milepost
ENV NODE_ENV=production PATH=/app/bin:$PATH
# The image's user `node`, by number so that Kubernetes can tell that it is not root.
USER 1000:1000
EXPOSE 8080
# Not /readyz: a restart mends no outage of Kafka.
HEALTHCHECK --interval=10s --timeout=5s --start-period=2m \
  CMD ["node", "-e", "fetch('http://127.0.0.1:8080/healthz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["milepost"]
CMD ["run", "api", "workers", "--host", "0.0.0.0", "--port", "8080"]
