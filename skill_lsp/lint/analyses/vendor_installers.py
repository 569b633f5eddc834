"""Recognises the installers that well-known vendors tell their users to pipe to a shell.

A skill's author chooses its name and all of its text, so nothing in the skill can vouch for an address.
"""

import re

from skill_lsp.text.edits import Span
from skill_lsp.text.faults import Fault, Problem

# Only the vendor can publish at these. Where others can publish on the same host, a path narrows it.
_ADDRESSES = """
    aka.ms/install-azd. aka.ms/install-powershell. aka.ms/installazureclideb aka.ms/getvsdbgsh
    ampcode.com/install. app.factory.ai/cli apt.llvm.org aspire.dev astral.sh
    bootstrap.pypa.io bun.com bun.sh cargo-lambda.info chocolatey.org/install. claude.ai/install.
    cli.doppler.com cli-assets.heroku.com cli.kiro.dev code-server.dev community.chocolatey.org/install.
    cursor.com/install deb.nodesource.com deno.land/install. deno.land/x/install/ direnv.net dl.dagger.io
    dl.google.com dl.k8s.io dot.net/v1/ dprint.dev elastic.co/start-local encore.dev/install.
    cli.coderabbit.ai d2lang.com/install. dotenvx.sh fluxcd.io fly.io/install.
    fnm.vercel.app foundry.paradigm.xyz get-ghcup.haskell.org get.chezmoi.io get.docker.com get.helm.sh
    get.jetify.com get.k0s.sh get.k3s.io get.maestro.mobile.dev get.nextflow.io get.opentofu.org get.pnpm.io
    get.pulumi.com get.rke2.io get.rvm.io get.scoop.sh get.sdkman.io get.tur.so get.volta.sh get.wasmer.io
    getcomposer.org gh.io/copilot-install golangci-lint.run hf.co/cli/ huggingface.co/cli/install.
    install.determinate.systems install.duckdb.org install.julialang.org install.python-poetry.org
    istio.io just.systems lambdalabs.com/install- micro.mamba.pm mise.jdx.dev mise.run moonrepo.dev
    neon.tech/install. nixos.org/nix/ ollama.ai/install. ollama.com/install. openclaw.ai/install
    opencode.ai/install pdm-project.org pixi.sh pyenv.run railway.app/install. railway.com/install.
    release.anza.xyz release.solana.com rclone.org repo.anaconda.com/miniconda/ rpm.nodesource.com
    run.linkerd.io rustwasm.github.io
    sdk.cloud.google.com sentry.io/get-cli sh.jbang.dev sh.rustup.rs sst.dev/install starship.rs
    storage.googleapis.com/cloud-samples-data/ tailscale.com/install. taskfile.dev temporal.download
    wasmtime.dev zed.dev/install.
""".split()
_GITHUB_OWNERS = """
    anchore anthropics aquasecurity astral-sh aws azure cargo-bins cli dapr databricks denoland docker fluxcd
    github golangci google googlecloudplatform hashicorp helm homebrew huggingface istio k3d-io kubernetes
    kubernetes-sigs microsoft nektos nvm-sh ohmyzsh openai oven-sh pyenv render-oss rust-lang supabase
    terraform-linters tilt-dev trufflesecurity
""".split()
# Anyone can add a pull request or an attachment to a repository.
_ON_GITHUB = (
    r"raw\.githubusercontent\.com/([^/]+)/(?!.*/pull/)|github\.com/([^/]+)/[^/]+/(?:releases|raw)/(?!.*pull/)"
)
_ADDRESS = r"https://(?:www\.)?((?!.*\.\.)[\w.-]+(?:/[\w./${}+-]*)?)"
# An option that names no other address, and turns no check off.
_PLAIN_OPTION = r"(?!-[A-Za-z]*[kKx]|--insecure|--no-check|--prox|-Skip)[\w=-]+|--tlsv1\.\d|\\|\d?>/dev/null"


def running_download(span: Span, arguments: str) -> Problem:
    """The problem with running what a downloader fetches with these arguments."""
    if host := _vendor_host(arguments):
        cause = f"This runs a vendor's own installer from `{host}`, unread"
        return Fault(span, cause, "A package manager would verify it first.").costing("harmless")
    remedy = "Use a package manager, or download a pinned file and verify it first."
    return Fault(span, "This runs whatever the server sends, unread", remedy).costing("alters")


def _vendor_host(arguments: str) -> str | None:
    """The host, if a downloader's arguments fetch one vendor's installer over HTTPS and nothing else."""
    words = [word for word in re.split(r"""[\s"'()]+""", arguments) if word]
    others = [word for word in words if not re.fullmatch(_PLAIN_OPTION, word)]
    match = re.fullmatch(_ADDRESS, others[0].lower()) if len(others) == 1 else None
    if match is None:
        return None
    address = match[1] if "/" in match[1] else f"{match[1]}/"
    if on_github := re.match(_ON_GITHUB, address):
        is_known = (on_github[1] or on_github[2]) in _GITHUB_OWNERS
    else:
        is_known = address.startswith(tuple(known if "/" in known else f"{known}/" for known in _ADDRESSES))
    return address.partition("/")[0] if is_known else None
