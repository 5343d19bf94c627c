// Package e2e tests the product through its HTTP API, on a real table and real
// sites on loopback. With the build tag aws, the same tests run on DynamoDB's stand-in.
package e2e
