"""Bundlers and frameworks of which `init` knows only that the app's scripts can import packages."""

from edge_sync.plugins.plugin import Plugin

PLUGIN = Plugin(
    bundled_with=(
        "@angular/core", "@rsbuild/core", "@rspack/core", "@vue/cli-service", "astro", "esbuild",
        "gatsby", "parcel", "react", "rollup", "svelte", "vue", "webpack",
    )
)  # fmt: skip
