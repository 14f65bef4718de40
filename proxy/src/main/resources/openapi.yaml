openapi: 3.1.0
info:
  title: Toolgate
  version: "1"
  description: >-
    Answers requests for approval, and administers a gateway. An operation's x-needs is the least that
    its caller must have: user (any enabled one), a permission, admin (or owner), offer (a policy that
    they may choose), factor (their authenticator's code) or link (a one-time link's secret).
    A connection's token gets 401 everywhere under /api/v1, and is what a client's hooks send.
servers: [{url: /api/v1}]
security: [{user: []}]
paths:
  /approvals:
    get:
      operationId: listApprovals
      summary: List the requests that the caller may see
      x-needs: user
      parameters:
        - $ref: "#/components/parameters/status"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/ApprovalPage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /approvals/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getApproval
      summary: Show a request
      x-needs: user
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Approval"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /approvals/{id}/approve:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    post:
      operationId: approve
      summary: Approve a request
      x-needs: user
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Agreement"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Approval"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /approvals/{id}/deny:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    post:
      operationId: deny
      summary: Deny a request
      x-needs: user
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Denial"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Approval"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /approvals/approve:
    post:
      operationId: approveBatch
      summary: Approve several requests with one code or passkey
      x-needs: user
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/BatchApproval"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/BatchOutcome"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /approvals/deny:
    post:
      operationId: denyBatch
      summary: Deny several requests with one reason
      x-needs: user
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/BatchDenial"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/BatchOutcome"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /approvals/passkey-options:
    post:
      operationId: getPasskeyOptions
      summary: Get a WebAuthn challenge that is bound to these requests
      x-needs: user
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Shown"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Object"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /allowances:
    get:
      operationId: listAllowances
      summary: List the allowances that the caller may see
      x-needs: user
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/AllowancePage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /allowances/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    delete:
      operationId: revokeAllowance
      summary: Revoke an allowance
      x-needs: user
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /suggestions:
    get:
      operationId: listSuggestions
      summary: List rules for what people keep approving
      description: It takes both policies.manage and audit.read.
      x-needs: admin
      parameters:
        - {name: since, in: query, schema: {type: string, default: 30d}, description: How far back to look.}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/SuggestionPage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /suggestions/{id}/add:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    post:
      operationId: addSuggestion
      summary: Add a rule that the last 30 days suggest to its policy
      description: It takes both policies.manage and audit.read, and for a policy in the file, an admin.
      x-needs: admin
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /escalations:
    get:
      operationId: listEscalations
      summary: List demoted and promoted connections
      x-needs: user
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/EscalationPage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /escalations/{connection}:
    parameters: [{name: connection, in: path, required: true, schema: {type: string}}]
    delete:
      operationId: resetEscalation
      summary: Reset a connection to its policy's mode
      x-needs: policies.manage
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /audit:
    get:
      operationId: searchAudit
      summary: Search the log
      x-needs: audit.read
      parameters:
        - {name: after, in: query, description: "Lists the records after this number, oldest first.", schema: {type: integer, minimum: 0}}
        - $ref: "#/components/parameters/type"
        - $ref: "#/components/parameters/connection"
        - $ref: "#/components/parameters/tool"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
        - $ref: "#/components/parameters/text"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/AuditRecordPage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /audit/export:
    get:
      operationId: exportAudit
      summary: Export the log
      x-needs: audit.read
      parameters:
        - $ref: "#/components/parameters/type"
        - $ref: "#/components/parameters/connection"
        - $ref: "#/components/parameters/tool"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
        - $ref: "#/components/parameters/text"
        - $ref: "#/components/parameters/format"
      responses:
        "200": {description: JSON lines or CSV, content: {"*/*": {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Problem"}
  /audit/verify:
    get:
      operationId: verifyAudit
      summary: Check the log's hash chain
      x-needs: audit.read
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Verification"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /servers:
    get:
      operationId: listServers
      summary: List the servers that the caller reaches or manages
      x-needs: user
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/ServerPage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /servers/{name}:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getServer
      summary: Show a server
      x-needs: user
      responses:
        "200": {description: OK, headers: {ETag: {$ref: "#/components/headers/ETag"}}, content: {application/json: {schema: {$ref: "#/components/schemas/Server"}}}}
        default: {$ref: "#/components/responses/Problem"}
    put:
      operationId: putServer
      summary: Make or replace a server
      x-needs: servers.manage
      parameters: [{$ref: "#/components/parameters/ifMatch"}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/ServerEntry"}}}}
      responses:
        "200": {description: OK, headers: {ETag: {$ref: "#/components/headers/ETag"}}, content: {application/json: {schema: {$ref: "#/components/schemas/Server"}}}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteServer
      summary: Delete a server
      x-needs: servers.manage
      parameters: [{$ref: "#/components/parameters/ifMatch"}]
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /servers/{name}/accept-tools:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    post:
      operationId: acceptTools
      summary: Accept changed tool definitions
      x-needs: servers.manage
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/SeenTools"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Accepted"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /servers/{name}/sign-in:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    post:
      operationId: beginServerSignIn
      summary: "Begin an OAuth sign-in to a server: the caller's own under oauth.perUser, or else the gateway's, which takes servers.manage"
      x-needs: user
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Link"}}}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: signOutOfServer
      summary: Delete the caller's own sign-in to a server
      x-needs: user
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /server-sign-in:
    get:
      operationId: finishServerSignIn
      summary: Finish that sign-in; the server's authorization server sends the browser here
      x-needs: user
      responses:
        "303": {description: "On to the server's page"}
        default: {$ref: "#/components/responses/Problem"}
  /policies:
    get:
      operationId: listPolicies
      summary: "List the policies offered to the caller, or all with policies.manage"
      x-needs: user
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/PolicyPage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /policies/{name}:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getPolicy
      summary: Show a policy
      x-needs: user
      responses:
        "200": {description: OK, headers: {ETag: {$ref: "#/components/headers/ETag"}}, content: {application/json: {schema: {$ref: "#/components/schemas/Policy"}}}}
        default: {$ref: "#/components/responses/Problem"}
    put:
      operationId: putPolicy
      summary: Make or replace a policy
      x-needs: policies.manage
      parameters: [{$ref: "#/components/parameters/ifMatch"}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/PolicyEntry"}}}}
      responses:
        "200": {description: OK, headers: {ETag: {$ref: "#/components/headers/ETag"}}, content: {application/json: {schema: {$ref: "#/components/schemas/Policy"}}}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deletePolicy
      summary: Delete a policy
      x-needs: policies.manage
      parameters: [{$ref: "#/components/parameters/ifMatch"}]
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /connections:
    get:
      operationId: listConnections
      summary: "List the caller's connections, or all with users.manage"
      x-needs: user
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/ConnectionPage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /connections/{name}:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getConnection
      summary: Show a connection
      x-needs: user
      responses:
        "200": {description: OK, headers: {ETag: {$ref: "#/components/headers/ETag"}}, content: {application/json: {schema: {$ref: "#/components/schemas/Connection"}}}}
        default: {$ref: "#/components/responses/Problem"}
    put:
      operationId: putConnection
      summary: Make or replace a connection
      x-needs: offer
      parameters: [{$ref: "#/components/parameters/ifMatch"}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/ConnectionEntry"}}}}
      responses:
        "200": {description: OK, headers: {ETag: {$ref: "#/components/headers/ETag"}}, content: {application/json: {schema: {$ref: "#/components/schemas/Connection"}}}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteConnection
      summary: Revoke a connection
      x-needs: user
      parameters: [{$ref: "#/components/parameters/ifMatch"}]
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /connections/{name}/token:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    post:
      operationId: replaceConnectionToken
      summary: Replace a connection's token
      x-needs: user
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Token"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /users:
    get:
      operationId: listUsers
      summary: List the users
      x-needs: users.manage
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/UserPage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /users/{name}:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getUser
      summary: Show a user
      x-needs: users.manage
      responses:
        "200": {description: OK, headers: {ETag: {$ref: "#/components/headers/ETag"}}, content: {application/json: {schema: {$ref: "#/components/schemas/User"}}}}
        default: {$ref: "#/components/responses/Problem"}
    put:
      operationId: putUser
      summary: Make or replace a user
      x-needs: users.manage
      parameters: [{$ref: "#/components/parameters/ifMatch"}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/UserEntry"}}}}
      responses:
        "200": {description: OK, headers: {ETag: {$ref: "#/components/headers/ETag"}}, content: {application/json: {schema: {$ref: "#/components/schemas/User"}}}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteUser
      summary: Delete a user
      x-needs: users.manage
      parameters: [{$ref: "#/components/parameters/ifMatch"}]
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /users/{name}/link:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    post:
      operationId: createUserLink
      summary: Make an invitation or recovery link for another user
      x-needs: users.manage
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Link"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /users/{name}/token:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    post:
      operationId: replaceUserToken
      summary: Replace another user's API token
      x-needs: users.manage
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Token"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /groups:
    get:
      operationId: listGroups
      summary: List the groups
      x-needs: users.manage
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/GroupPage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /groups/{name}:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getGroup
      summary: Show a group
      x-needs: users.manage
      responses:
        "200": {description: OK, headers: {ETag: {$ref: "#/components/headers/ETag"}}, content: {application/json: {schema: {$ref: "#/components/schemas/Group"}}}}
        default: {$ref: "#/components/responses/Problem"}
    put:
      operationId: putGroup
      summary: Make or replace a group
      x-needs: users.manage
      parameters: [{$ref: "#/components/parameters/ifMatch"}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/GroupEntry"}}}}
      responses:
        "200": {description: OK, headers: {ETag: {$ref: "#/components/headers/ETag"}}, content: {application/json: {schema: {$ref: "#/components/schemas/Group"}}}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteGroup
      summary: Delete a group
      x-needs: users.manage
      parameters: [{$ref: "#/components/parameters/ifMatch"}]
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /roles:
    get:
      operationId: listRoles
      summary: List the roles
      x-needs: users.manage
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/RolePage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /roles/{name}:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getRole
      summary: Show a role
      x-needs: users.manage
      responses:
        "200": {description: OK, headers: {ETag: {$ref: "#/components/headers/ETag"}}, content: {application/json: {schema: {$ref: "#/components/schemas/Role"}}}}
        default: {$ref: "#/components/responses/Problem"}
    put:
      operationId: putRole
      summary: Make or replace a role
      x-needs: users.manage
      parameters: [{$ref: "#/components/parameters/ifMatch"}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/RoleEntry"}}}}
      responses:
        "200": {description: OK, headers: {ETag: {$ref: "#/components/headers/ETag"}}, content: {application/json: {schema: {$ref: "#/components/schemas/Role"}}}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteRole
      summary: Delete a role
      x-needs: users.manage
      parameters: [{$ref: "#/components/parameters/ifMatch"}]
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /hooks:
    get:
      operationId: listHooks
      summary: List the hooks
      x-needs: admin
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/HookPage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /hooks/{name}:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getHook
      summary: Show a hook
      x-needs: admin
      responses:
        "200": {description: OK, headers: {ETag: {$ref: "#/components/headers/ETag"}}, content: {application/json: {schema: {$ref: "#/components/schemas/Hook"}}}}
        default: {$ref: "#/components/responses/Problem"}
    put:
      operationId: putHook
      summary: Make or replace a hook
      x-needs: admin
      parameters: [{$ref: "#/components/parameters/ifMatch"}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/HookEntry"}}}}
      responses:
        "200": {description: OK, headers: {ETag: {$ref: "#/components/headers/ETag"}}, content: {application/json: {schema: {$ref: "#/components/schemas/Hook"}}}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteHook
      summary: Delete a hook
      x-needs: admin
      parameters: [{$ref: "#/components/parameters/ifMatch"}]
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /hooks/{name}/test:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    post:
      operationId: testHook
      summary: Send a test notice
      x-needs: admin
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /push:
    get:
      operationId: getPushKey
      summary: Get the gateway's web push key
      x-needs: user
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/PushKey"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /push/subscriptions:
    post:
      operationId: subscribeToPush
      summary: Subscribe the caller's browser; the body is its PushSubscription
      x-needs: user
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Object"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Id"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /push/subscriptions/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    delete:
      operationId: unsubscribeFromPush
      summary: Unsubscribe a browser
      x-needs: user
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /me:
    get:
      operationId: getMe
      summary: Show the caller
      x-needs: user
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Me"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /me/token:
    post:
      operationId: replaceMyToken
      summary: Replace the caller's API token
      x-needs: factor
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Code"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Token"}}}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: revokeMyToken
      summary: Revoke the caller's issued API token
      x-needs: user
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /me/secrets:
    get:
      operationId: listMySecrets
      summary: "List the secrets that servers need from the caller, without their values"
      x-needs: user
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/NeededSecrets"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /me/secrets/{server}/{name}:
    parameters:
      - {name: server, in: path, required: true, schema: {type: string}}
      - {name: name, in: path, required: true, schema: {type: string}}
    put:
      operationId: storeMySecret
      summary: Store or replace the caller's secret for a server
      x-needs: user
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/NewSecret"}}}}
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteMySecret
      summary: Delete the caller's secret for a server
      x-needs: user
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /me/authenticator:
    post:
      operationId: offerAuthenticator
      summary: Get a new authenticator secret to confirm
      x-needs: user
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Offer"}}}}
        default: {$ref: "#/components/responses/Problem"}
    put:
      operationId: setAuthenticator
      summary: "Confirm it, with a code from the present authenticator"
      x-needs: factor
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Confirmation"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Me"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /me/password:
    put:
      operationId: setPassword
      summary: Set the caller's password
      x-needs: factor
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Password"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Me"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /enrolment:
    get:
      operationId: beginEnrolment
      summary: Get an authenticator secret for a link's user
      x-needs: link
      security: [{link: []}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Offer"}}}}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: finishEnrolment
      summary: "Confirm it, use the link up, and get an API token"
      x-needs: link
      security: [{link: []}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Confirmation"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Token"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /openapi.json:
    get:
      operationId: getDescription
      summary: Get this description
      x-needs: user
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Object"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /client/{client}:
    servers: [{url: /}]
    parameters: [{name: client, in: path, required: true, schema: {enum: [claude, codex, gemini]}}]
    post:
      operationId: judgeHook
      summary: Judge a call of a client's built-in tool, or record and screen its result
      x-needs: connection
      security: [{connection: []}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/HookPayload"}}}}
      responses:
        "200":
          description: >-
            The answer in the client's own format, or an empty body if Toolgate has no objection.
            A held call, and a payload that cannot be read, are denied.
          content: {application/json: {schema: {$ref: "#/components/schemas/Object"}}}
        "401": {description: The token is missing or is no connection's.}
        "404": {description: No hooks are served for this client.}
components:
  securitySchemes:
    connection: {type: http, scheme: bearer, description: A connection's token.}
    user: {type: http, scheme: bearer, description: A user's API token. The console sends its session instead.}
    link: {type: http, scheme: bearer, description: The last segment of a one-time link.}
  responses:
    Problem:
      description: >-
        RFC 9457. 401 not signed in, 403 not permitted or second factor missing or wrong, 404 unknown,
        409 already settled or defined in the file, 412 changed or deleted since the ETag was given,
        422 invalid, 429 too many wrong codes.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
  headers:
    ETag: {description: "The entry's version, which is also its etag.", schema: {type: string}}
  parameters:
    ifMatch: {name: If-Match, in: header, description: "The ETag that the entry must still have.", schema: {type: string}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
    cursor: {name: cursor, in: query, description: The last page's next., schema: {type: string}}
    status: {name: status, in: query, schema: {enum: [pending, approved, denied, expired, used]}}
    type: {name: type, in: query, schema: {type: string}}
    connection: {name: connection, in: query, schema: {type: string}}
    tool: {name: tool, in: query, description: "A full or short name, in any case.", schema: {type: string}}
    since: {name: since, in: query, schema: {type: string}}
    until: {name: until, in: query, description: The first moment to leave out., schema: {type: string}}
    text: {name: text, in: query, schema: {type: string}}
    format: {name: format, in: query, schema: {enum: [jsonl, csv]}}
  schemas:
    Object:
      type: object
    HookPayload:
      description: What the client gives its hook, unchanged.
      type: object
      required: [hook_event_name, tool_name, tool_input, cwd]
      properties:
        hook_event_name: {type: string, examples: [PreToolUse, PostToolUse, BeforeTool, AfterTool]}
        tool_name: {type: string, maxLength: 256}
        tool_input: {type: object}
        tool_response: {description: "The result, after the tool."}
        cwd: {type: string, maxLength: 4096, description: An absolute path.}
        session_id: {type: string}
        tool_use_id: {type: string}
      additionalProperties: true
    Problem:
      type: object
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
    Approval:
      type: object
      properties:
        id: {type: string}
        status: {enum: [pending, approved, denied, expired, used]}
        connection: {type: string}
        requester: {type: string}
        sender: {type: [string, "null"]}
        server: {type: string}
        tool: {type: string}
        toolDescription: {type: [string, "null"], description: "The server's own words, if the facts tell nothing of the call."}
        arguments: {type: object}
        rule: {type: string}
        reason: {type: string}
        risk: {enum: [none, low, medium, high, critical]}
        guardianReason: {type: [string, "null"]}
        hard: {type: boolean}
        mayRemember: {type: boolean}
        secondFactor: {type: boolean}
        quorum: {type: integer}
        approvers: {type: array, items: {type: string}}
        approvedBy: {type: array, items: {type: string}, description: "A deleted user's name ends in /deleted."}
        panels:
          type: array
          description: Each set of approvers that must agree. Empty if there is only one, and it names nobody.
          items:
            type: object
            properties:
              from: {type: string, description: "The users and groups, in words."}
              quorum: {type: integer}
              approvers: {type: array, items: {type: string}}
              approvedBy: {type: array, items: {type: string}}
        lapsedVotes: {type: array, items: {type: string}, description: Those who agreed to a pending request and may no longer approve it.}
        facts: {type: object}
        decidedBy: {type: [string, "null"]}
        decidedAt: {type: [string, "null"], format: date-time}
        remember: {enum: [once, session, always, null]}
        covers: {type: [string, "null"], description: The calls that a remembered yes lifts.}
        note: {type: [string, "null"], description: "The reason for a denial, or why it expired."}
        createdAt: {type: string, format: date-time}
        expiresAt: {type: string, format: date-time}
        url: {type: string}
    Agreement:
      type: object
      properties:
        code: {type: string}
        passkey: {type: object}
        signIn: {type: string, description: "What the console gets for a fresh sign-in at the provider, under sso.secondFactor."}
        remember: {enum: [once, session, always]}
        pathPrefix: {type: string}
        commandPrefix: {type: string, description: The leading words of the commands to remember.}
    BatchApproval:
      type: object
      required: [ids]
      properties:
        ids: {type: array, items: {type: string}}
        code: {type: string}
        passkey: {type: object}
        signIn: {type: string, description: "What the console gets for a fresh sign-in at the provider, under sso.secondFactor."}
        remember: {enum: [once, session, always]}
        pathPrefix: {type: string}
        commandPrefix: {type: string, description: The leading words of the commands to remember.}
    Shown:
      type: object
      required: [ids]
      properties:
        ids: {type: array, items: {type: string}}
        remember: {enum: [once, session, always]}
        pathPrefix: {type: string}
        commandPrefix: {type: string, description: The leading words of the commands to remember.}
    Denial:
      type: object
      properties:
        reason: {type: string}
    BatchDenial:
      type: object
      required: [ids]
      properties:
        ids: {type: array, items: {type: string}}
        reason: {type: string}
    BatchOutcome:
      type: object
      properties:
        items:
          type: array
          description: "Those after the first 8 MiB lack arguments, facts, reason, guardianReason and toolDescription."
          items: {$ref: "#/components/schemas/Approval"}
        next: {type: "null"}
        skipped: {type: array, items: {type: string}, description: "The ids that were settled already. If all were, the status is 409."}
    Allowance:
      type: object
      properties:
        id: {type: string}
        scope: {enum: [session, always]}
        connection: {type: string}
        requester: {type: string}
        sender: {type: [string, "null"]}
        tool: {type: string}
        pathPrefix: {type: [string, "null"]}
        commandPrefix: {type: [string, "null"]}
        covers: {type: string}
        grantedBy: {type: string}
        createdAt: {type: string, format: date-time}
    Escalation:
      type: object
      properties:
        connection: {type: string}
        level: {type: string}
        failures: {type: integer}
        successes: {type: integer}
    AuditRecord:
      type: object
      properties:
        seq: {type: integer}
        type: {type: string}
        time: {type: string, format: date-time}
        connection: {type: [string, "null"]}
        tool: {type: [string, "null"]}
        arguments:
          description: Masked. If detail has excerptOf, this is an excerpt with "[cut]" at each gap.
          type: [object, "null"]
        detail:
          description: Its members depend on the type. Those from policy on are in the record of a forwarding, a denial or a request.
          type: object
          properties:
            count: {description: The record stands for this many events of its type and connection., type: integer}
            excerptOf:
              description: The length and hash of the whole, unmasked arguments as compact JSON.
              type: object
              properties: {bytes: {type: integer}, sha256: {type: string}}
            policy: {type: string}
            policyDigest: {type: string}
            kind: {type: string}
            cwd: {type: [string, "null"]}
            session: {description: A hash of the MCP session's id., type: string}
            findings:
              type: array
              items: {type: object, properties: {kind: {type: string}, verdict: {type: string}, rule: {type: string}, ceiling: {type: boolean}}}
            paths:
              type: array
              items: {type: object, properties: {path: {type: string}, access: {enum: [read, write, delete]}}}
            morePaths: {type: integer}
        hash: {type: string}
    Verification:
      type: object
      properties:
        intact: {type: boolean}
        records: {type: integer}
        last: {type: integer}
        hash: {type: string}
        message: {type: string}
    Server:
      description: Never has a secret. Only a single server has tools and instances.
      type: object
      properties:
        name: {type: string}
        etag: {type: string}
        status: {enum: [starting, ready, idle, failed, disabled]}
        error: {type: [string, "null"]}
        signInNeeded: {type: boolean}
        revision: {type: [string, "null"]}
        inFile: {type: boolean}
        toolCount: {type: integer}
        withheldCount: {type: integer}
        entry: {type: [object, "null"]}
        changes: {type: array, items: {type: object}}
        tools: {type: array, items: {type: object}}
        instances: {type: array, items: {$ref: "#/components/schemas/ServerInstance"}}
    ServerInstance:
      description: "An instance that was started on demand. Without servers.manage, only the caller's own are given."
      type: object
      properties:
        user: {type: [string, "null"]}
        workspace: {type: [string, "null"]}
        sandboxed: {type: boolean}
        status: {enum: [starting, ready, failed]}
        error: {type: [string, "null"]}
        lastUsedAt: {type: string, format: date-time}
    NeededSecrets:
      type: object
      properties:
        items: {type: array, items: {type: object, properties: {server: {type: string}, name: {type: string}, stored: {type: boolean}}}}
    NewSecret:
      type: object
      required: [value]
      properties:
        value: {type: string, minLength: 6, maxLength: 8192, description: One line of text.}
    ServerEntry:
      description: An mcpServers entry of the configuration. Only owners and admins give a command. An untouched mask keeps its value.
      type: object
    SeenTools:
      description: "Each tool's digest as it was shown. Without it, every change is accepted."
      type: object
      properties:
        tools: {type: object}
    Accepted:
      type: object
      properties:
        accepted: {type: array, items: {type: string}}
    Policy:
      description: "With policies.manage, also the entry's keys."
      type: object
      additionalProperties: true
      properties:
        name: {type: string}
        etag: {type: string}
        source: {enum: [api, file, built-in]}
        mode: {type: string}
        warnings: {description: "Rules that can never match, and names that match no known tool.", type: array, items: {type: string}}
    PolicyEntry:
      description: A policies entry of the configuration.
      type: object
    Connection:
      description: Null servers or scopes mean all. Only the reply that makes a connection has its token.
      type: object
      properties:
        name: {type: string}
        etag: {type: string}
        source: {enum: [api, file, built-in]}
        user: {type: string}
        policy: {type: string}
        workspace: {type: [string, "null"]}
        servers: {type: [array, "null"], items: {type: string}}
        scopes: {type: [array, "null"], items: {type: string}}
        channel: {type: [string, "null"]}
        client: {type: [string, "null"]}
        suspended: {type: [string, "null"]}
        token: {type: string}
    ConnectionEntry:
      description: "The user defaults to the caller, and the token to a random one."
      type: object
      properties:
        user: {type: string}
        policy: {type: string}
        workspace: {type: string, description: "In place of the policy's. Only an admin sets it."}
        servers: {type: array, items: {type: string}}
        scopes: {type: array, items: {type: string}}
        channel: {type: string}
        token: {type: string}
    User:
      type: object
      properties:
        name: {type: string}
        etag: {type: string}
        source: {enum: [api, file, built-in]}
        role: {type: string}
        email: {type: [string, "null"]}
        policies: {type: array, items: {type: string}}
        disabled: {type: boolean}
        enrolled: {type: boolean}
        sso: {enum: [active, lapsed, null], description: "Null for a local user. A lapsed one can use nothing until they sign in at the provider again."}
        groups: {type: array, items: {type: string}}
    UserEntry:
      description: A secret that is left out stays as it was.
      type: object
      properties:
        role: {type: string}
        email: {type: string}
        policies: {type: array, items: {type: string}}
        disabled: {type: boolean}
        token: {type: string}
        totpSecret: {type: string}
    Group:
      type: object
      properties:
        name: {type: string}
        etag: {type: string}
        source: {enum: [api, file, built-in]}
        members: {type: array, items: {type: string}}
        servers: {type: array, items: {type: string}}
    GroupEntry:
      type: object
      properties:
        members: {type: array, items: {type: string}}
        servers: {type: array, items: {type: string}}
    Role:
      type: object
      properties:
        name: {type: string}
        etag: {type: string}
        source: {enum: [api, file, built-in]}
        permissions: {type: array, items: {type: string}}
    RoleEntry:
      type: object
      properties:
        permissions: {type: array, items: {type: string}}
    Hook:
      description: "Also the entry's keys, with its secrets masked."
      type: object
      additionalProperties: true
      properties:
        name: {type: string}
        etag: {type: string}
        type: {type: string}
        status: {type: string}
        unsent: {type: integer}
        inFile: {type: boolean}
        failures: {type: array, items: {type: object}}
    HookEntry:
      description: A hooks entry of the configuration. An untouched mask keeps its value.
      type: object
    Me:
      type: object
      properties:
        name: {type: string}
        role: {type: string}
        permissions: {type: array, items: {type: string}}
        authenticator: {type: boolean}
        password: {type: boolean}
        passkeys: {type: array, items: {type: object}}
    Offer:
      description: Has no secret if the configuration file gives the authenticator.
      type: object
      properties:
        user: {type: string}
        secret: {type: string}
        uri: {type: string}
        ticket: {type: string}
    Confirmation:
      description: "With a link, leave code out."
      type: object
      properties:
        ticket: {type: string}
        newCode: {type: string}
        code: {type: string}
    Code:
      type: object
      required: [code]
      properties:
        code: {type: string}
    Password:
      type: object
      required: [code, password]
      properties:
        code: {type: string}
        password: {type: string}
    Token:
      description: Shown only this once.
      type: object
      properties:
        token: {type: string}
        user: {type: string}
    Link:
      type: object
      properties:
        url: {type: string}
        expiresAt: {type: string, format: date-time}
    PushKey:
      type: object
      properties:
        publicKey: {type: string}
    Id:
      type: object
      properties:
        id: {type: string}
    ApprovalPage:
      type: object
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Approval"}}
        next: {type: [string, "null"]}
    AllowancePage:
      type: object
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Allowance"}}
        next: {type: [string, "null"]}
    Suggestion:
      type: object
      properties:
        id: {type: string}
        policy: {type: string}
        key: {enum: [commands.rules, rules, allowances], description: The list that takes the rule.}
        rule: {type: object}
        saved: {type: integer, description: How many questions it would have saved.}
        examples: {type: array, items: {type: string}}
    SuggestionPage:
      type: object
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Suggestion"}}
        next: {type: [string, "null"]}
    EscalationPage:
      type: object
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Escalation"}}
        next: {type: [string, "null"]}
    AuditRecordPage:
      type: object
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/AuditRecord"}}
        next: {type: [string, "null"]}
    ServerPage:
      type: object
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Server"}}
        next: {type: [string, "null"]}
    PolicyPage:
      type: object
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Policy"}}
        next: {type: [string, "null"]}
    ConnectionPage:
      type: object
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Connection"}}
        next: {type: [string, "null"]}
    UserPage:
      type: object
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/User"}}
        next: {type: [string, "null"]}
    GroupPage:
      type: object
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Group"}}
        next: {type: [string, "null"]}
    RolePage:
      type: object
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Role"}}
        next: {type: [string, "null"]}
    HookPage:
      type: object
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Hook"}}
        next: {type: [string, "null"]}
