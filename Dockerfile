# One image that is both a Beam worker and the `repairforge` command. See docs/image.md.

# A worker must have its launcher's versions of Python and Beam.
ARG BASE=docker.io/library/python:3.11-slim-bookworm
ARG BEAM_IMAGE=docker.io/apache/beam_python3.11_sdk:2.78.0

FROM ${BEAM_IMAGE} AS beam

FROM ${BASE}
ARG EXTRAS=gcp,aws
ARG RUN_AS=1000:1000

# Python comes from Debian only if the base has none.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates g++ gcc git libc6-dev \
        $(command -v python3 >/dev/null || echo python3-venv) \
    && rm -rf /var/lib/apt/lists/* \
    && python3 -m venv /opt/venv \
    && useradd --create-home --uid 1000 --user-group repairforge \
    && install --directory --owner 1000 --group 1000 /work

# Left alone, boot would make a second virtual environment, which cannot see this one.
ENV PATH=/opt/venv/bin:$PATH LANG=C.UTF-8 RUN_PYTHON_SDK_IN_DEFAULT_ENVIRONMENT=1

COPY --from=beam /opt/apache/beam/boot /opt/apache/beam/boot
COPY . /usr/src/repairforge
RUN cd /usr/src/repairforge \
    && pip install --no-cache-dir --constraint constraints.txt ".[${EXTRAS}]" \
    && pip check \
    && rm -rf build ./*.egg-info

# A runner starts a worker with boot's options; any other arguments are for the command.
# Dataflow's own folder for staged files belongs to root, so a later option replaces it.
RUN printf '%s\n' \
        '#!/bin/sh' \
        'case "$1:$*" in' \
        '    -*:*-provision_endpoint* | -*:*-worker_pool*)' \
        '        exec /opt/apache/beam/boot "$@" --semi_persist_dir=/tmp ;;' \
        '    *) exec repairforge "$@" ;;' \
        'esac' > /usr/local/bin/start \
    && chmod 755 /usr/local/bin/start

USER ${RUN_AS}
WORKDIR /work
ENTRYPOINT ["/usr/local/bin/start"]
