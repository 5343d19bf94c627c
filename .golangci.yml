version: "2"

run:
  build-tags: [aws, bench, browser, dist]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, gochecknoinits, nilnesserr, nolintlint, revive, unconvert, usestdlibvars]
  exclusions:
    presets: [std-error-handling]
  settings:
    staticcheck:
      # ST1018 would have every Persian half-space written as an escape. The others are off by default.
      checks: [all, -ST1000, -ST1003, -ST1016, -ST1018, -ST1020, -ST1021, -ST1022]
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: context-as-argument
          arguments: [{allowTypesBefore: "*testing.T,testing.TB,*testing.B"}]
        - name: error-return
        - name: indent-error-flow
        - name: receiver-naming
        - name: var-naming
    # The arrows of docs/architecture.md. Tests may wire anything.
    depguard:
      rules:
        pure:
          files:
            - "**/internal/{address,change,charset,extract,locale,monitor,parallel,robots,seo,sitemap,text}/*.go"
            - "!$test"
          list-mode: lax
          allow: [rasad/internal/address, rasad/internal/change, rasad/internal/charset, rasad/internal/extract, rasad/internal/locale,
            rasad/internal/monitor, rasad/internal/robots, rasad/internal/seo, rasad/internal/sitemap, rasad/internal/text]
          deny:
            - {pkg: rasad/, desc: a pure package imports only pure packages}
            - {pkg: os, desc: a pure package does no I/O}
            - {pkg: database/, desc: a pure package does no I/O}
            - {pkg: github.com/aws/, desc: a pure package knows nothing of AWS}
        ports:
          files: ["**/internal/{table,queue,fetch}/**", "!$test"]
          deny:
            - {pkg: rasad/internal/store, desc: it is above this package}
            - {pkg: rasad/internal/account, desc: it is above this package}
            - {pkg: rasad/internal/alert, desc: it is above this package}
            - {pkg: rasad/internal/audit, desc: it is above this package}
            - {pkg: rasad/internal/crawl, desc: it is above this package}
            - {pkg: rasad/internal/history, desc: it is above this package}
            - {pkg: rasad/internal/schedule, desc: it is above this package}
            - {pkg: rasad/internal/site$, desc: it is above this package}
            - {pkg: rasad/internal/worker, desc: it is above this package}
        store:
          files: ["**/internal/store/*.go", "!$test"]
          list-mode: lax
          allow: [rasad/internal/address, rasad/internal/monitor, rasad/internal/parallel, rasad/internal/table$]
          deny:
            - {pkg: rasad/, desc: the store stands on the table port and the nouns alone}
        services:
          files: ["**/internal/{account,alert,audit,backup,crawl,history,schedule,site,worker}/**", "!$test"]
          deny:
            - {pkg: rasad/internal/table, desc: services reach the table through the store}
            - {pkg: rasad/internal/api, desc: services know no edge}
            - {pkg: rasad/internal/app, desc: services know no wiring}
            - {pkg: rasad/internal/cli, desc: services know no edge}
            - {pkg: rasad/internal/lambdas, desc: services know no edge}
            - {pkg: rasad/internal/web, desc: services know no edge}
        edges:
          files: ["**/internal/{api,cli,lambdas,server,view,web}/**", "!$test"]
          deny:
            - {pkg: rasad/internal/store, desc: an edge calls a service}
            - {pkg: rasad/internal/table, desc: an edge calls a service}
        drivers:
          files: ["**/internal/**", "!**/internal/{awsclient,machine,demo,deployed,testkit,table,queue}/**", "!$test"]
          deny:
            - {pkg: rasad/internal/table/, desc: only wiring imports a driver}
            - {pkg: rasad/internal/queue/, desc: only wiring imports a driver}
            - {pkg: modernc.org/sqlite, desc: only its driver touches SQLite}
            - {pkg: github.com/aws/aws-sdk-go-v2, desc: only the drivers touch AWS}
        functions:
          files: ["**/functions/**", "**/internal/{lambdas,deployed}/**", "!$test"]
          deny:
            - {pkg: rasad/internal/table/sqlite, desc: no Lambda binary links SQLite}
            - {pkg: rasad/internal/machine, desc: no Lambda binary links SQLite}
            - {pkg: rasad/internal/cli, desc: no Lambda binary links the command line}
