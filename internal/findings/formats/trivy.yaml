levels: {unknown: minor}
text:
  command: trivy fs --scanners misconfig,secret .
  real: true
  marks: [════, 'Report Summary', '(UNKNOWN: ']
  lines:
    - finding: '(?:(?P<file>\S.*) \([\w-]+\)\n=+\n(?:\w+: .*\n)+\n)?(?:(?P<rule>[\w-]+) \((?P<level>[A-Z]+)\): {message}\n═+|(?P<level>[A-Z]+): .* \((?P<rule>[\w-]+)\)\n═+\n{message})(?:\n(?:[^─\n].*)?)*\n─+(?:\n \S.*?:{line}(?:-(?P<end>\d+))?.*{indented}\n─+{indented}\n─+)?'
    - trouble: '│.*│ (?:CVE|GHSA)-.*'
json:
  command: trivy fs -f json .
  real: true
  tells: [SchemaVersion ArtifactName]
  jq: |
    .Results[]? | .Target as $file | (.Packages // []) as $packages
    | (.Misconfigurations[]? | select(.Status == "FAIL") | {
        line: .CauseMetadata.StartLine, end_line: .CauseMetadata.EndLine, severity: .Severity, rule: .ID, message: .Message, help_url: .PrimaryURL
      }),
      (.Secrets[]? | {line: .StartLine, end_line: .EndLine, severity: .Severity, rule: .RuleID, message: .Title}),
      (.Vulnerabilities[]? | .PkgID as $id | {
        line: first(($packages[] | select($id and .ID == $id) | .Locations[0].StartLine), null),
        severity: .Severity, rule: .VulnerabilityID, help_url: .PrimaryURL,
        message: (["\(.PkgName) \(.InstalledVersion): \(.Title // .VulnerabilityID)", "(fixed in \(.FixedVersion // empty))"] | join(" "))
      })
    | .file = $file
