name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

concurrency: release

jobs:
  tag:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: The tag is on main
        run: |
          git merge-base --is-ancestor HEAD refs/remotes/origin/main ||
            { echo "::error::$GITHUB_REF_NAME is not on main. Merge its commit first."; exit 1; }
      - name: The tag is the package's version
        run: |
          version=$(jq -r .version package.json)
          [ "$GITHUB_REF_NAME" = "v$version" ] ||
            { echo "::error::The tag is $GITHUB_REF_NAME, but package.json has $version."; exit 1; }

  ci:
    needs: tag
    uses: ./.github/workflows/ci.yml

  # Dependencies' code runs here, where there is no right to publish.
  pack:
    needs: ci
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: lts/*
          package-manager-cache: false
      - name: Pack, and test that tarball
        run: |
          # A clone is private so that nobody publishes it by accident. Provenance has to name the repository.
          npm pkg delete private
          npm pkg set repository.type=git "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
          npm pack
          npm run test:package -- --tarball layover-*.tgz
      - uses: actions/upload-artifact@v4
        with:
          name: tarball
          path: layover-*.tgz
          if-no-files-found: error

  publish:
    needs: pack
    runs-on: ubuntu-latest
    environment: release
    permissions:
      attestations: write
      contents: write
      id-token: write
    steps:
      - uses: actions/setup-node@v5
        with:
          node-version: lts/*
          package-manager-cache: false
      - uses: actions/download-artifact@v5
        with:
          name: tarball
      - uses: actions/attest-build-provenance@v3
        with:
          subject-path: layover-*.tgz
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          PRERELEASE: ${{ contains(github.ref_name, '-') }}
          NPM_TAG: ${{ contains(github.ref_name, '-') && 'next' || 'latest' }}
        run: |
          npm publish ./layover-*.tgz --provenance --access public --tag "$NPM_TAG"
          gh release create "$GITHUB_REF_NAME" layover-*.tgz --verify-tag --generate-notes --prerelease="$PRERELEASE"
