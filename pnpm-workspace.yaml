packages: [packages/*, apps/*]
# `pi install git:` runs npm, which cannot read `workspace:` ranges, so plain ranges are linked instead.
linkWorkspacePackages: true
saveWorkspaceProtocol: false
autoInstallPeers: false
skills: { dirs: [] }
allowBuilds: { ssh2: false, cpu-features: false, protobufjs: false, esbuild: false, "@google/genai": false }
